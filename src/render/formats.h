#pragma once

#include <ostream>

#include "model/report.h"
#include "render/render.h"

// The writers that Render() chooses among.
namespace noworse {

void WriteText(const Report& report, const RenderOptions& options, std::ostream& out);
void WriteText(const Listing& listing, const RenderOptions& options, std::ostream& out);
void WriteText(const HistoryReport& history, const RenderOptions& options, std::ostream& out);
void WriteText(const BacktestReport& backtest, const RenderOptions& options, std::ostream& out);

void WriteJson(const Report& report, std::ostream& out);
void WriteJson(const Listing& listing, std::ostream& out);
void WriteJson(const HistoryReport& history, std::ostream& out);
void WriteJson(const BacktestReport& backtest, std::ostream& out);

void WriteMarkdown(const Report& report, const RenderOptions& options, std::ostream& out);
void WriteMarkdown(const HistoryReport& history, const RenderOptions& options, std::ostream& out);
void WriteMarkdown(const BacktestReport& backtest, std::ostream& out);

void WriteCsv(const Report& report, std::ostream& out);
void WriteCsv(const Listing& listing, std::ostream& out);
void WriteCsv(const HistoryReport& history, std::ostream& out);

void WriteHtml(const Report& report, std::ostream& out);
void WriteHtml(const HistoryReport& history, std::ostream& out);

void WriteAnnotations(const Report& report, std::ostream& out);
void WriteSarif(const Report& report, std::ostream& out);
void WriteJunit(const Report& report, std::ostream& out);
void WriteCodeQuality(const Report& report, std::ostream& out);
void WriteOpenMetrics(const Report& report, std::ostream& out);

}  // namespace noworse
