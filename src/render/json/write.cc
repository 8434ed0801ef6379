// The JSON output of every verb. docs/reports.md describes its fields.

#include <string>
#include <string_view>

#include "render/formats.h"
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

std::string_view CommonFormat(const Listing& listing) {
  std::string_view format;
  for (const RunPtr& run : listing.runs) {
    if (!format.empty() && format != run->format) return "mixed";
    format = run->format;
  }
  return format;
}

void ListIdentity(const Identity& identity, JsonWriter& json) {
  json.Key("name").String(identity.name);
  json.Key("group").String(identity.group);
  json.Key("variant").String(identity.variant);
}

void ListCountOrNull(double count, JsonWriter& json) {
  count > 0 ? json.Number(count) : json.Null();
}

void ListOneSeries(const Run& run, RowId row, const Column& column, JsonWriter& json) {
  ListIdentity(run.rows[row], json);
  json.Key("metric").String(column.metric.name);
  json.Key("unit").String(column.metric.unit);
  json.Key("better").String(NameOf(column.metric.better));
  json.Key("direction_assumed").Bool(column.metric.direction_assumed);
  json.Key("value").Number(column.At(row));
  json.Key("samples").List(column.SamplesAt(row), [&](double sample) { json.Number(sample); });
  json.Key("path").String(run.path);
  json.Key("file").StringOrNull(run.rows.file(row));
  ListCountOrNull(run.rows.line(row), json.Key("line"));
}

void ListSeries(const Run& run, const std::vector<RowId>& rows, JsonWriter& json) {
  for (const RowId row : rows) {
    for (const Column& column : run.columns) {
      if (column.Has(row)) json.Object([&] { ListOneSeries(run, row, column, json); });
    }
  }
}

void ListFlaws(const Run& run, JsonWriter& json) {
  for (const Flaw& flaw : run.flaws) {
    json.Object([&] {
      ListIdentity(flaw.row < run.rows.size() ? run.rows[flaw.row] : Identity{}, json);
      json.Key("metric");
      flaw.column < run.columns.size() ? json.String(run.columns[flaw.column].metric.name)
                                       : json.Null();
      json.Key("place").String(flaw.place);
      json.Key("cause").String(flaw.cause);
    });
  }
}

void ListProfiles(const Run& run, JsonWriter& json) {
  for (const Profile& profile : run.profiles) {
    json.Object([&] {
      json.Key("path").String(run.path);
      json.Key("group").String(profile.group);
      json.Key("event").StringOrNull(profile.event);
      ListCountOrNull(profile.samples, json.Key("samples"));
      ListCountOrNull(profile.cut_below_percent, json.Key("cut_below_percent"));
      json.Key("call_paths").Bool(!profile.tree.empty());
    });
  }
}

void ListFile(const Run& run, JsonWriter& json) {
  json.Object([&] {
    json.Key("path").String(run.path);
    json.Key("format").String(run.format);
    json.Key("cpu_model").StringOrNull(run.cpu_model);
  });
}

void ListWarnings(const Run& run, JsonWriter& json) {
  for (const std::string& warning : run.warnings) json.String(warning);
}

}  // namespace

void WriteJson(const Report& report, std::ostream& out) { WriteJsonDocument(report, out); }
void WriteJson(const HistoryReport& history, std::ostream& out) { WriteJsonDocument(history, out); }
void WriteJson(const BacktestReport& backtest, std::ostream& out) {
  WriteJsonDocument(backtest, out);
}

void WriteJson(const Listing& listing, std::ostream& out) {
  JsonWriter json(out);
  const auto over_runs = [&](std::string_view key, void (*list)(const Run&, JsonWriter&)) {
    json.Key(key).List(listing.runs, [&](const RunPtr& run) { list(*run, json); });
  };
  json.Object([&] {
    json.Key("schema").Number(json_fields::kSchema);
    json.Key("format").StringOrNull(CommonFormat(listing));
    FieldWriter{json}("errors", listing.errors);
    over_runs("warnings", ListWarnings);
    over_runs("flaws", ListFlaws);
    over_runs("files", ListFile);
    over_runs("profiles", ListProfiles);
    json.Key("series").Array([&] {
      for (size_t run = 0; run < listing.runs.size(); ++run)
        ListSeries(*listing.runs[run], listing.RowsOf(run), json);
    });
  });
}

}  // namespace noworse
