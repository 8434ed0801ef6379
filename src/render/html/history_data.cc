#include "base/text.h"
#include "render/html/data.h"
#include "render/json/writer.h"
#include "render/wording.h"

namespace noworse::html {
namespace {

void WriteSeries(const SeriesHistory& series, JsonWriter& json) {
  const FieldWriter field(json);
  field("label", LabelOf(series));
  field("source", series.source);
  field("metric", series.metric);
  field("unit", series.unit);
  field("points", series.points);
  json.Key("steps").List(series.steps, [&](const SeriesHistory::Step& step) {
    const Figures figures = FiguresOf(step.before, step.after, series.unit);
    json.Object([&] {
      field("point", step.point);
      field("change", ChangeOf(series, step));
      field("amount", figures.change);
      field("commit", CommitOf(series, step));
      field("values", Cat(figures.baseline, " → ", figures.current));
      field("title", TitleOf(series, step));
    });
  });
}

}  // namespace

void WritePageData(const HistoryReport& history, std::ostream& out) {
  JsonWriter json(out, JsonWriter::kSpelledOut);
  const FieldWriter field(json);
  json.Object([&] {
    json.Key("kind").String("history");
    field("headline", Headline(history));
    field("warnings", history.warnings);
    field("omitted", history.omitted_series);
    json.Key("series").List(history.series, [&](const SeriesHistory& series) {
      json.Object([&] { WriteSeries(series, json); });
    });
  });
}

}  // namespace noworse::html
