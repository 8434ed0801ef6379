#pragma once

#include <vector>

#include "commands/command.h"

// The verbs. Each is defined in the file of its name.
namespace noworse {

CommandSpec InitCommand();
CommandSpec ShowCommand();
CommandSpec DiffCommand();
CommandSpec CheckCommand();
CommandSpec AcceptCommand();
CommandSpec RecordCommand();
CommandSpec AffectedCommand();
CommandSpec MeasureCommand();
CommandSpec RunPairsCommand();
CommandSpec BisectCommand();
CommandSpec HistoryCommand();
CommandSpec BacktestCommand();
CommandSpec PruneCommand();
CommandSpec ReportCommand();

// In the order of --help, each with its options at their defaults.
inline std::vector<CommandSpec> Commands() {
  return {InitCommand(),    ShowCommand(),     DiffCommand(),    CheckCommand(),    AcceptCommand(),
          RecordCommand(),  AffectedCommand(), MeasureCommand(), RunPairsCommand(), BisectCommand(),
          HistoryCommand(), BacktestCommand(), PruneCommand(),   ReportCommand()};
}

}  // namespace noworse
