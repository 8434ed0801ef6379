#include "readers/tables/file_size.h"

#include "io/files.h"
#include "io/gzip_size.h"
#include "model/run_builder.h"
#include "model/units.h"

namespace noworse::tables {

absl::StatusOr<Run> ReadFileSize(const std::string& path, const std::string& folder,
                                 ByteSource& bytes) {
  const absl::StatusOr<FileSizes> sizes = MeasureSizes(bytes);
  if (!sizes.ok()) return Error("%s: %s", path, Message(sizes.status()));
  RunBuilder builder(path);
  const RowId row = builder.Row({RelativePath(path, folder)});
  for (const auto& [name, size] : {std::pair("size", sizes->plain), std::pair("gzip", sizes->gzip)})
    builder.Set(row, builder.AddColumn(MetricFor(name, kBytes, Kind::kCode)),
                static_cast<double>(size));
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  run.format = kFileSize;
  return run;
}

}  // namespace noworse::tables
