#include "io/gzip_size.h"

#include <zlib.h>

#include <memory>
#include <vector>

namespace noworse {

absl::StatusOr<FileSizes> MeasureSizes(ByteSource& source) {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  constexpr int kUsualMemoryLevel = 8;
  z_stream stream = {};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, kGzipWindow, kUsualMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return Error("out of memory");
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
  std::vector<char> in(size_t{64} << 10);
  std::vector<Bytef> out(in.size());
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(const size_t count, source.Read(in));
    more = count > 0;
    stream.next_in = reinterpret_cast<Bytef*>(in.data());
    stream.avail_in = count;
    do {
      stream.next_out = out.data();
      stream.avail_out = out.size();
      deflate(&stream, more ? Z_NO_FLUSH : Z_FINISH);
    } while (stream.avail_out == 0);
  }
  return FileSizes{stream.total_in, stream.total_out};
}

}  // namespace noworse
