#include "findings/Reproducer.h"

#include "findings/Unicode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr StringLiteral FirstLine = "// A reproducer, written by cuda-tidy.\n";

constexpr StringLiteral Harness =
#include "Harness.cuh.inc"
    ;

bool isControl(char C) { return isASCII(C) && !isPrint(C); }

/// \p Text, so that it cannot leave a line comment or join the next line on.
std::string commented(const Twine &Text) {
  std::string Line = validUtf8(Text.str());
  std::ranges::replace_if(Line, isControl, ' ');
  const StringRef Trimmed = StringRef(Line).rtrim();
  const bool Joins = Trimmed.ends_with("\\") || Trimmed.ends_with("?\?/");
  return ("// " + Trimmed + (Joins ? ".\n" : "\n")).str();
}

std::string forShell(StringRef Word) {
  if (all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("_-+=/.,:").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), R"('\'')") + "'";
}

std::string extents(const std::array<int64_t, 3> &Of) {
  return formatv("dim3({0}, {1}, {2})", Of[0], Of[1], Of[2]);
}

void printHeading(raw_ostream &Out, const Finding &F, StringRef Stem) {
  const Recipe &Rerun = F.Shown.Rerun;
  // The unit's host code is not run, and may call into files that are missing.
  const StringRef DropsUnused =
      "-Xcompiler -ffunction-sections,-fdata-sections "
      "-Xlinker --gc-sections,--unresolved-symbols=ignore-all";
  const std::string Tool =
      Rerun.Tool.empty()
          ? ""
          : "compute-sanitizer --tool " + Rerun.Tool +
                // Without it, an overrun may land in the next buffer.
                (Rerun.Tool == "memcheck" ? " --padding 4096 " : " ");
  Out << FirstLine
      << commented(formatv("{0}:{1}: {2} [{3}]", F.At.File, F.At.Line,
                           F.Message, F.Rule))
      << "//\n"
      << commented(formatv("Build:  nvcc -w {0} {1} {2}.cu -o {2}",
                           join(map_range(Rerun.Flags, forShell), " "),
                           DropsUnused, Stem))
      << commented("Run:    " + Tool + "./" + Stem)
      << commented("Expect: " + Rerun.Expected + ".");
  if (Rerun.MayHang)
    Out << "//\n// This kernel MAY HANG. A watchdog ends the program after 30 "
           "seconds, with\n// status 3. Do not run it on a GPU that drives a "
           "display or that others use.\n";
}

void printContents(raw_ostream &Out, const Twine &Name, const Region &Of) {
  for (const Datum &D : Of.Contents) {
    if (D.Buffer >= 0)
      Out << formatv("  {0}.point({1}, cuda_tidy_buffer{2}, {3}LL);\n", Name,
                     D.Offset, D.Buffer, D.Bits);
    else if (D.Bits != 0 || !Of.Symbol.empty())
      Out << formatv("  {0}.set({1}, {2}, {3}LL);\n", Name, D.Offset, D.Bytes,
                     D.Bits);
  }
}

void printMain(raw_ostream &Out, const LaunchSetup &Setup,
               const Recipe &Rerun) {
  Out << "int main() {\n";
  for (const auto &[Index, Buffer] : enumerate(Setup.Buffers)) {
    Out << "  "
        << commented(Buffer.Type + " " + Buffer.Name +
                     (Buffer.SizeIsAssumed ? ", whose size is assumed" : ""))
        << "  cuda_tidy::Buffer cuda_tidy_buffer" << Index;
    if (Buffer.Symbol.empty())
      Out << formatv("({0}, {1});\n", Buffer.Bytes, Buffer.FloatBytes);
    else
      Out << " = cuda_tidy::variable(" << Buffer.Symbol << ");\n";
  }
  for (const auto &[Index, Buffer] : enumerate(Setup.Buffers))
    printContents(Out, "cuda_tidy_buffer" + Twine(Index), Buffer);
  Out << "\n  cuda_tidy::Launch cuda_tidy_launch;\n";
  for (const Region &Argument : Setup.Arguments) {
    Out << "  "
        << commented(Argument.Type + " " + Argument.Name +
                     (Argument.Value.empty() ? "" : " = ") + Argument.Value)
        << formatv("  cuda_tidy_launch.argument({0});\n", Argument.Bytes);
    printContents(Out, "cuda_tidy_launch", Argument);
  }
  Out << '\n';
  if (Rerun.Grid != Setup.Grid)
    Out << "  // Of the grid " << extents(Setup.Grid)
        << ", only the first blocks are needed.\n";
  Out << formatv("  return cuda_tidy_launch.run(\n      {0},\n"
                 "      /*grid*/ {1}, /*block*/ {2}, /*cluster*/ {3},\n"
                 "      /*dynamic shared bytes*/ {4}, /*cooperative*/ {5});\n",
                 Rerun.Function, extents(Rerun.Grid), extents(Setup.Block),
                 extents(Setup.Cluster), Setup.SharedBytes, Setup.Cooperative)
      << "}\n";
}

} // namespace

std::string stemOf(const Finding &F) {
  StringRef Rule = F.Rule;
  Rule.consume_front("cuda-");
  std::string Stem =
      formatv("{0}-{1}-{2}", sys::path::stem(F.At.File).take_front(100),
              F.At.Line, Rule);
  std::ranges::replace_if(
      Stem, [](char C) { return !isAlnum(C) && C != '-'; }, '_');
  return Stem.starts_with('-') ? "_" + Stem : Stem;
}

Expected<std::string> reproducerOf(const Finding &F, StringRef Stem) {
  const Recipe &Rerun = F.Shown.Rerun;
  if (!Rerun.Obstacle.empty())
    return createStringError(Rerun.Obstacle);
  if (Rerun.Source.empty())
    return createStringError("the finding does not come from running a kernel");
  if (any_of(Rerun.Source, isControl) ||
      Rerun.Source.find('"') != std::string::npos)
    return createStringError("an #include cannot name its file");
  std::string Text;
  raw_string_ostream Out(Text);
  printHeading(Out, F, Stem);
  Out << '\n'
      << Harness << "\n#define main cuda_tidy_replaced_main\n#include \""
      << Rerun.Source << "\"\n#undef main\n\n";
  printMain(Out, F.Shown.Launched, Rerun);
  return Text;
}

bool isReproducer(StringRef Text) { return Text.starts_with(FirstLine); }

} // namespace cudatidy
