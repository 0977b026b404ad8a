#include "findings/KernelTable.h"

#include "findings/Wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>

using namespace llvm;

namespace cudatidy {
namespace {

constexpr size_t Columns = 9;
using Cells = std::array<std::string, Columns>;
using Widths = std::array<size_t, Columns>;

const Cells Headings = {
    "Kernel", "Grid",      "Block",           "Params",
    "Shared", "Blocks/SM", "Shared accesses", "Global accesses",
    "Launch"};

/// A longer name, such as a template's, gets a line of its own.
constexpr size_t WidestName = 32;

constexpr StringRef Legend =
    "Params and Shared are bytes; '?' is a value that the code does not show.\n"
    "Blocks/SM is how many blocks a multiprocessor can hold, and the limit "
    "that binds.\n"
    "Registers are not known, and may lower it.\n"
    "Accesses are places in the code: shown safe / reported / undecided.\n"
    "Safe means in bounds and free of races, for the block in the row; '~' "
    "marks a\n"
    "block that is assumed.\n";

std::string tally(const AccessTally &Tally) {
  unsigned Undecided = 0;
  for (const auto &[Reason, Count] : Tally.Undecided)
    Undecided += Count;
  return formatv("{0} / {1} / {2}", Tally.Safe, Tally.Reported, Undecided);
}

std::string fileAndLine(const Location &At) {
  return formatv("{0}:{1}", displayPath(At.File), At.Line);
}

Cells cellsOf(const KernelRow &Row) {
  return {Row.Name,
          Row.Grid,
          Row.Block,
          std::to_string(Row.ParameterBytes),
          Row.SharedBytes,
          Row.BindingLimit.empty()
              ? std::string("?")
              : formatv("{0} ({1})", Row.ResidentBlocks, Row.BindingLimit),
          tally(Row.Shared),
          tally(Row.Global),
          Row.Launch.File.empty()
              ? "none seen; defined at " + fileAndLine(Row.Definition)
              : fileAndLine(Row.Launch)};
}

void printCells(raw_ostream &Out, Cells Line, const Widths &Width) {
  if (Line.front().size() > Width.front())
    Out << std::exchange(Line.front(), "") << '\n';
  for (size_t I = 0; I + 1 < Columns; ++I)
    Out << left_justify(Line[I], Width[I] + 2);
  Out << Line.back() << '\n';
}

void printReasons(raw_ostream &Out, StringRef Memory,
                  const AccessTally &Tally) {
  for (const auto &[Reason, Count] : Tally.Undecided)
    Out << formatv("    {0} {1} undecided: {2}\n", Count, Memory, Reason);
}

} // namespace

std::string kernelCard(const KernelRow &Row) {
  constexpr unsigned HeadingWidth = 17;
  std::string Text;
  raw_string_ostream Out(Text);
  for (const auto &[Heading, Cell] : zip(Headings, cellsOf(Row)))
    Out << left_justify(Heading, HeadingWidth) << Cell
        << (Heading.ends_with("accesses") ? " (safe / reported / undecided)\n"
                                          : "\n");
  printReasons(Out, "shared", Row.Shared);
  printReasons(Out, "global", Row.Global);
  return Text;
}

void printKernelTable(raw_ostream &Out, ArrayRef<KernelRow> Rows) {
  if (Rows.empty()) {
    Out << "No kernels.\n";
    return;
  }
  std::vector<Cells> Lines = {Headings};
  append_range(Lines, map_range(Rows, cellsOf));
  Widths Width = {};
  for (const Cells &Line : Lines)
    for (size_t I = 0; I < Columns; ++I)
      if (I > 0 || Line[I].size() <= WidestName)
        Width[I] = std::max(Width[I], Line[I].size());

  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  printCells(Out, Lines.front(), Width);
  Out.resetColor();
  for (const auto &[Row, Line] : zip(Rows, drop_begin(Lines))) {
    printCells(Out, Line, Width);
    printReasons(Out, "shared", Row.Shared);
    printReasons(Out, "global", Row.Global);
  }
  Out << '\n' << Legend;
}

} // namespace cudatidy
