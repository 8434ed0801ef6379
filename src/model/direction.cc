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
    {"error,fail,failed,failure,timeout,dropped,retry,retries,loss,miss,misses,missed,missing,"
     "fault,stall,eviction,collision,conflict,"
     "retransmit,switch,switches,exception,crash,crashes,leak,pause,gc,drop,abort,reject,rejected",
     Better::kLower},
    {"per s,per sec,per second,per min,per minute,per hour,persec,persecond,throughput,goodput,"
     "bandwidth,qps,rps,tps,fps,pps,iops,bps,kbps,mbps,gbps,flops,mflops,"
     "gflops,tflops,mips,hz,speed,speedup,ipc,frame rate,framerate,request rate,message rate,"
     "transfer rate,data rate",
     Better::kHigher, true},
    {"time,latency,duration,elapsed,runtime", Better::kLower, true},
    {"uncovered,complexity,risk,perplexity", Better::kLower},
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

bool HasPhrase(const std::string& words, std::string_view phrases) {
  return std::ranges::any_of(Split(phrases, ','), [&](std::string_view phrase) {
    return Contains(words, Cat(" ", phrase, " ")) || Contains(words, Cat(" ", phrase, "s "));
  });
}

// A name can point both ways, as "time_saved" and "error_budget" do. A rate is good only if it is
// one of work done.
bool LeavesDoubt(const std::string& words, const Sense& sense) {
  constexpr std::string_view kWork =
      "op,operation,request,req,item,byte,bit,kb,mb,gb,kib,mib,gib,row,record,message,msg,event,"
      "frame,token,sample,query,queries,"
      "transaction,iteration,iter,line,packet,image,element,call,job,task,read,write,insert,"
      "throughput";
  if (HasPhrase(words,
                "saved,saving,gain,free,freed,left,remaining,budget,headroom,reduction,avoided,"
                "between,idle,until,to"))
    return true;
  if (sense.noisy && sense.better == Better::kHigher)
    return HasPhrase(words, "per,persec,persecond") && !HasPhrase(words, kWork);
  return sense.assumed || std::ranges::any_of(kSenses, [&](const Sense& other) {
           return !other.noisy && other.better != sense.better && HasPhrase(words, other.phrases);
         });
}

// A table's heading "wakeups_per_sec" gives a unit, which then tells no more than the heading does.
bool RepeatsName(std::string_view unit, std::string_view name) {
  return IsRate(unit) && unit != kBytesPerSecond && !Contains(name, "/") &&
         HasPhrase(SpacedWords(name), "per");
}

}  // namespace

Metric InferMetric(std::string_view name, std::string_view unit, Kind kind) {
  constexpr const Sense* kSpread = &kSenses[0];
  constexpr const Sense* kFailures = &kSenses[1];
  Metric metric = MetricFor(name, unit, kind);
  const std::string words = SpacedWords(Cat(name, " ", unit));
  const auto is_named = [&](const Sense& each) { return HasPhrase(words, each.phrases); };
  const Sense* sense = std::ranges::find_if(kSenses, is_named);
  const bool unit_tells = unit == kNanoseconds || unit == kBytes || IsRate(unit);
  if (sense == std::end(kSenses)) {
    metric.direction_assumed = !unit_tells;
  } else if (!unit_tells || sense == kSpread || sense == kFailures) {
    metric.better = sense->better;
    metric.noisy |=
        sense->noisy || (sense == kFailures && std::ranges::any_of(kSenses, [&](const Sense& each) {
                           return each.noisy && is_named(each);
                         }));
    metric.direction_assumed = sense != kSpread && LeavesDoubt(words, *sense);
  } else if (RepeatsName(unit, name)) {
    metric.direction_assumed = sense->better == Better::kHigher && LeavesDoubt(words, *sense);
  }
  return metric;
}

}  // namespace noworse
