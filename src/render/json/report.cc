#include "render/formats.h"
#include "render/json/field_writer.h"
#include "render/json/fields.h"
#include "render/json/writer.h"

namespace noworse {
namespace {

void WriteJsonDocument(const auto& document, std::ostream& out) {
  JsonWriter json(out);
  json.Object([&] {
    json.Key("schema").Number(json_fields::kSchema);
    json_fields::Fields(document, FieldWriter(json));
  });
}

}  // namespace

void WriteJson(const Report& report, std::ostream& out) { WriteJsonDocument(report, out); }
void WriteJson(const HistoryReport& history, std::ostream& out) { WriteJsonDocument(history, out); }
void WriteJson(const BacktestReport& backtest, std::ostream& out) {
  WriteJsonDocument(backtest, out);
}

}  // namespace noworse
