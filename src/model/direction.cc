#include "model/direction.h"

#include <algorithm>

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

struct Sense {
  std::string_view phrases;  // Between commas. A plural in -s matches too.
  Better better;
  bool noisy = false;
  bool assumed = false;
};

// The first that has a phrase of the name decides, so that "miss rate" is a miss.
constexpr Sense kSenses[] = {
    {"stddev,stdev,stderr,variance", Better::kNone},
    {"error,fail,failed,failure,timeout,dropped,retry,retries,loss", Better::kLower},
    {"per s,per sec,per second,per min,per minute,per hour,persec,persecond,throughput,goodput,"
     "bandwidth,qps,rps,tps,fps,pps,iops,bps,kbps,mbps,gbps,flops,mflops,"
     "gflops,tflops,mips,hz,speed,speedup,ipc,frame rate,framerate,request rate,message rate,"
     "transfer rate,data rate",
     Better::kHigher, true},
    {"time,latency,duration,elapsed,runtime", Better::kLower, true},
    {"miss,misses,missed,missing,fault,uncovered,complexity,risk,perplexity", Better::kLower},
    {"coverage,cover,covered,accuracy,precision,recall,f1,auc,bleu,rouge,psnr,ssim,maintainability,"
     "availability,success,hit rate,hit ratio,hitrate,pass rate,efficiency",
     Better::kHigher},
    {"score,rating", Better::kHigher, false, true},
    {"size,byte,memory,mem,rss,heap,alloc,allocation,instruction,cycle,ccn,cyclomatic,nesting,loc,"
     "nloc,sloc,warning,violation,finding,issue,bug,vulnerabilities,cost,queries,syscall",
     Better::kLower}};

// "hitRate (L2)" as " hit rate l2 ".
std::string SpacedWords(std::string_view name) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (i > 0 && is_lower(name[i - 1]) && IsLetter(c) && !is_lower(c)) words += ' ';
    if (c == '/') words += " per";
    words += IsLetter(c) || IsDigit(c) ? c : ' ';
  }
  return Cat(" ", Lower(Join(Words(words), " ")), " ");
}

const Sense* SenseOf(std::string_view text) {
  const std::string words = SpacedWords(text);
  const auto is_there = [&](std::string_view phrase) {
    for (size_t at = words.find(phrase); at != std::string::npos; at = words.find(phrase, at + 1)) {
      const std::string_view rest = std::string_view(words).substr(at + phrase.size());
      if (words[at - 1] == ' ' && (rest.starts_with(' ') || rest.starts_with("s "))) return true;
    }
    return false;
  };
  const Sense* found = std::ranges::find_if(kSenses, [&](const Sense& sense) {
    return std::ranges::any_of(Split(sense.phrases, ','), is_there);
  });
  return found == std::end(kSenses) ? nullptr : found;
}

}  // namespace

Metric InferMetric(std::string_view name, std::string_view unit, Kind kind) {
  constexpr const Sense* kSpread = &kSenses[0];
  constexpr const Sense* kFailures = &kSenses[1];
  Metric metric = MetricFor(name, unit, kind);
  const Sense* sense = SenseOf(Cat(name, " ", unit));
  const bool unit_tells = unit == kNanoseconds || unit == kBytes || IsRate(unit);
  if (sense == nullptr) {
    metric.direction_assumed = !unit_tells;
  } else if (!unit_tells || sense == kSpread || sense == kFailures) {
    metric.better = sense->better;
    metric.noisy |= sense->noisy;
    metric.direction_assumed = sense->assumed;
  }
  return metric;
}

}  // namespace noworse
