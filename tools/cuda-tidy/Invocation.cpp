#include "Invocation.h"

#include "driver/project/Database.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cudatidy {
namespace {

constexpr StringRef Overview =
    "finds faults in CUDA code, without a GPU\n\n"
    "With no file, checks every CUDA unit of the nearest "
    "compile_commands.json.\n"
    "Exits with 0 if there is no error, with 1 if there is one, and with 2 on\n"
    "wrong usage or if something could not be checked.\n";

cl::OptionCategory Inputs("What to check");
cl::OptionCategory Choice("Rules and configuration");
cl::OptionCategory Output("Output");
cl::OptionCategory Idle("Accepted for clang-tidy's sake, without effect");

cl::list<std::string> Paths(cl::Positional, cl::cat(Inputs),
                            cl::desc("[file | folder ...] "
                                     "[-- nvcc or clang flags]"));
cl::opt<std::string>
    BuildPath("p", cl::cat(Inputs), cl::value_desc("path"),
              cl::desc("The compile database or its folder, a build.ninja,\n"
                       "or a build log"));
cl::list<std::string> ExtraArgs("extra-arg", cl::cat(Inputs),
                                cl::value_desc("flag"),
                                cl::desc("Append to each compile command"));
cl::list<std::string>
    ExtraArgsBefore("extra-arg-before", cl::cat(Inputs), cl::value_desc("flag"),
                    cl::desc("Prepend to each compile command"));
cl::list<std::string> RemovedArgs("removed-arg", cl::cat(Inputs),
                                  cl::value_desc("flag"),
                                  cl::desc("Take out of each compile command"));
cl::opt<std::string>
    Overlay("vfsoverlay", cl::cat(Inputs), cl::value_desc("file"),
            cl::desc("Read files as this overlay of Clang's maps them"));
cl::opt<std::string>
    CudaPath("cuda-path", cl::cat(Inputs), cl::value_desc("folder"),
             cl::desc("The CUDA toolkit to take headers from"));
cl::opt<std::string>
    CacheDir("cache-dir", cl::cat(Inputs), cl::value_desc("folder"),
             cl::desc("Where to keep precompiled headers and results\n"
                      "(default: cuda-tidy in the user's cache folder)"));
cl::opt<bool> NoCache("no-cache", cl::cat(Inputs),
                      cl::desc("Neither read nor write the cache"));
cl::opt<unsigned> Parallel("j", cl::cat(Inputs), cl::Prefix,
                           cl::value_desc("n"),
                           cl::desc("Files at once (default: one a core)"));
cl::opt<std::string>
    ShardText("shard", cl::cat(Inputs), cl::value_desc("I/N"),
              cl::desc("Check only the Ith of N equal parts of the files"));
cl::opt<bool>
    Changed("changed", cl::cat(Inputs),
            cl::desc("The files named have changed: check every unit that\n"
                     "they bear on, and skip those unrelated to CUDA"));
cl::opt<bool>
    OnlyCuda("only-cuda", cl::cat(Inputs),
             cl::desc("Skip the files named that are unrelated to CUDA"));
cl::opt<bool>
    Serve("lsp", cl::cat(Inputs),
          cl::desc("Run as a language server on standard input and output"));
cl::opt<bool> OnStdio("stdio", cl::cat(Inputs), cl::Hidden,
                      cl::desc("No effect; editors add it to --lsp"));

cl::opt<std::string>
    Checks("checks", cl::cat(Choice), cl::value_desc("globs"),
           cl::desc("Rules to turn on, or off after '-', as in\n"
                    "'-*,cuda-data-race'; appended to the configuration's"));
cl::opt<std::string>
    WarningsAsErrors("warnings-as-errors", cl::cat(Choice),
                     cl::value_desc("globs"),
                     cl::desc("Rules whose warnings count as errors"));
cl::opt<std::string>
    ConfigText("config", cl::cat(Choice), cl::value_desc("yaml"),
               cl::desc("Configuration, in place of .cuda-tidy"));
cl::opt<std::string>
    ConfigFile("config-file", cl::cat(Choice), cl::value_desc("file"),
               cl::desc("A configuration file, in place of .cuda-tidy"));
cl::opt<bool> Possible("possible", cl::cat(Choice),
                       cl::desc("Also report what needs an unlucky value"));
cl::opt<std::string>
    AssumeBlock("assume-block", cl::cat(Choice), cl::value_desc("X[,Y[,Z]]"),
                cl::desc("The block, where the code does not show it"));
cl::opt<std::string>
    AssumeGrid("assume-grid", cl::cat(Choice), cl::value_desc("X[,Y[,Z]]"),
               cl::desc("The grid, where the code does not show it"));
cl::opt<unsigned>
    Budget("budget", cl::cat(Choice), cl::value_desc("n"),
           cl::desc("Multiply the limits on the analysis, by 1 to 100"));
cl::opt<bool> ListChecks("list-checks", cl::cat(Choice),
                         cl::desc("List the rules that are on, and exit"));
cl::opt<std::string> Explain("explain", cl::cat(Choice), cl::value_desc("rule"),
                             cl::desc("Print a rule's page, and exit"));
cl::opt<bool> AllowNoChecks("allow-no-checks", cl::cat(Choice),
                            cl::desc("It is no error if every rule is off"));
cl::opt<bool> ExplainConfig("explain-config", cl::cat(Choice),
                            cl::desc("Say what turns each rule on, and exit"));
cl::opt<bool> DumpConfig("dump-config", cl::cat(Choice),
                         cl::desc("Print the configuration, and exit"));
cl::opt<bool> WriteConfig(
    "write-config", cl::cat(Choice),
    cl::desc("Add the inferred include folders to .cuda-tidy, and exit"));
cl::opt<bool> VerifyConfig("verify-config", cl::cat(Choice),
                           cl::desc("Check the configuration, and exit"));

cl::opt<std::string>
    HeaderFilter("header-filter", cl::cat(Output), cl::value_desc("regex"),
                 cl::desc("Headers to show findings in (default: '.*')"));
cl::opt<std::string>
    ExcludeHeaderFilter("exclude-header-filter", cl::cat(Output),
                        cl::value_desc("regex"),
                        cl::desc("Headers not to show findings in"));
cl::opt<std::string>
    LineFilter("line-filter", cl::cat(Output), cl::value_desc("json"),
               cl::desc("Lines to show findings on, as in\n"
                        R"('[{"name":"a.cu","lines":[[1,9]]}]')"));
cl::opt<Format> Shape(
    "format", cl::cat(Output), cl::desc("How to print findings"),
    cl::values(clEnumValN(Format::Text, "text", "as a compiler does (default)"),
               clEnumValN(Format::Json, "json", "one JSON object"),
               clEnumValN(Format::Sarif, "sarif",
                          "SARIF 2.1.0, for code scanning"),
               clEnumValN(Format::Html, "html",
                          "one page, with a picture of each fault"),
               clEnumValN(Format::GitHub, "github",
                          "annotations for GitHub Actions")));
cl::opt<std::string> Reproduce(
    "reproduce", cl::cat(Output), cl::value_desc("folder"),
    cl::desc("Write a program that shows each kernel fault on a GPU"));
cl::opt<std::string>
    OldBaseline("baseline", cl::cat(Output), cl::value_desc("file"),
                cl::desc("Leave out the findings that this baseline lists"));
cl::opt<std::string>
    NewBaseline("write-baseline", cl::cat(Output), cl::value_desc("file"),
                cl::desc("Accept all findings, and list them in a baseline"));
cl::opt<bool> AllowUnchecked(
    "allow-unchecked", cl::cat(Output),
    cl::desc("Name what cannot be checked, but do not exit with 2"));
cl::opt<bool>
    ShowGaps("show-gaps", cl::cat(Output),
             cl::desc("List the gaps: places where the analysis gave up"));
cl::opt<bool>
    FailOnGaps("fail-on-gaps", cl::cat(Output),
               cl::desc("List the gaps, and exit with 1 if there is one"));
cl::opt<std::string>
    Depfile("depfile", cl::cat(Output), cl::value_desc("file"),
            cl::desc("Write a Make rule that lists the files read; its\n"
                     "target is this name without its extension"));
cl::opt<bool> DumpTrace(
    "dump-trace", cl::cat(Output),
    cl::desc("Print the events that were recorded, to standard error"));
cl::opt<bool> Kernels("kernels", cl::cat(Output),
                      cl::desc("Print a row for each kernel and launch"));
cl::opt<bool> Fix("fix", cl::cat(Output),
                  cl::desc("Make the edits that are certain"));
cl::opt<bool> FixErrors("fix-errors", cl::cat(Output),
                        cl::desc("The same as --fix"));
cl::opt<bool> FixNotes("fix-notes", cl::cat(Output),
                       cl::desc("The same as --fix"));
cl::opt<std::string> FormatStyle(
    "format-style", cl::cat(Output), cl::value_desc("style"),
    cl::desc("clang-format's style for fixed lines (default: none)"));
cl::opt<std::string>
    ExportFixes("export-fixes", cl::cat(Output), cl::value_desc("file"),
                cl::desc("Write the findings and their edits as YAML"));
cl::opt<bool>
    Profile("enable-check-profile", cl::cat(Output),
            cl::desc("Print each file's time for parsing and for analysis"));
cl::opt<std::string>
    ProfileFolder("store-check-profile", cl::cat(Output),
                  cl::value_desc("folder"),
                  cl::desc("Write each file's times into a folder, as JSON"));
cl::opt<bool> Quiet("quiet", cl::cat(Output),
                    cl::desc("Print no progress, notices or summary"));
cl::opt<bool> UseColor("use-color", cl::cat(Output),
                       cl::desc("Use colour (default: on a terminal)"));

cl::opt<bool>
    SystemHeaders("system-headers", cl::cat(Idle),
                  cl::desc("Findings always stand in the project's code"));
cl::list<std::string> Plugins("load", cl::cat(Idle), cl::value_desc("plugin"),
                              cl::desc("No plugin is loaded"));
cl::opt<bool> CustomChecks("experimental-custom-checks", cl::cat(Idle),
                           cl::desc("No queries are run"));
cl::opt<bool> ModuleHeaders("enable-module-headers-parsing", cl::cat(Idle),
                            cl::desc("No rule needs it"));

std::vector<std::string> idleFlags() {
  std::vector<std::string> Notices;
  auto Note = [&](const cl::Option &Flag, bool IsOn) {
    if (IsOn)
      Notices.push_back(
          formatv("--{0} has no effect in cuda-tidy", Flag.ArgStr));
  };
  for (const cl::opt<bool> *Flag :
       {&SystemHeaders, &CustomChecks, &ModuleHeaders})
    Note(*Flag, *Flag);
  Note(Plugins, !Plugins.empty());
  return Notices;
}

/// Linking LLVM brings in a thousand options that would be accepted and
/// ignored.
void removeForeignOptions() {
  for (cl::Option *Option :
       to_vector(make_second_range(cl::getRegisteredOptions()))) {
    if (!is_contained({&Inputs, &Choice, &Output, &Idle},
                      Option->Categories.back()) &&
        !is_contained({"h", "help", "help-hidden", "help-list",
                       "help-list-hidden", "version"},
                      Option->ArgStr))
      Option->removeArgument();
  }
}

template <typename T> std::optional<T> given(const cl::opt<T> &Option) {
  if (Option.getNumOccurrences() == 0)
    return std::nullopt;
  return Option.getValue();
}

Error readExtents(const cl::opt<std::string> &Option,
                  const std::array<int64_t, 3> &Limits,
                  std::optional<std::array<int64_t, 3>> &Result) {
  if (!given(Option))
    return Error::success();
  const auto Parts = to_vector(split(Option.getValue(), ','));
  std::array<int64_t, 3> Extents = {1, 1, 1};
  bool Valid = !Parts.empty() && Parts.size() <= Extents.size();
  for (const auto &[Part, Extent, Limit] : zip(Parts, Extents, Limits))
    Valid &=
        to_integer(Part.trim(), Extent, 10) && Extent > 0 && Extent <= Limit;
  if (!Valid)
    return createStringError(formatv(
        "--{0}={1}: expected X[,Y[,Z]], from 1 up to {2},{3},{4}",
        Option.ArgStr, Option.getValue(), Limits[0], Limits[1], Limits[2]));
  Result = Extents;
  return Error::success();
}

Error readAnalysisOptions(AnalysisOptions &Options) {
  Options.Possible = Possible;
  Options.KernelRows = Kernels || Shape == Format::Html;
  Options.DumpTrace = DumpTrace;
  if (Error Failure =
          readExtents(AssumeBlock, MaxBlockExtent, Options.AssumedBlock))
    return Failure;
  if (const auto &Block = Options.AssumedBlock;
      Block && product_of(*Block) > MaxThreadsPerBlock)
    return createStringError(
        formatv("--assume-block={0}: a block has at most {1} threads",
                AssumeBlock.getValue(), MaxThreadsPerBlock));
  return readExtents(AssumeGrid, MaxGridExtent, Options.AssumedGrid);
}

std::string cacheFolder() {
  if (NoCache)
    return "";
  if (!CacheDir.empty())
    return realPath(CacheDir);
  SmallString<128> Caches;
  return sys::path::cache_directory(Caches) ? realPath("cuda-tidy", Caches)
                                            : "";
}

Error readRunSettings(RunSettings &Settings) {
  Settings.Checking.Parsing.CacheDir = cacheFolder();
  Settings.Checking.Profile = Profile || !ProfileFolder.empty();
  Settings.AllowNoChecks = AllowNoChecks;
  Settings.Checking.ListReads = !Depfile.empty();
  Settings.Parallel = hardware_concurrency(Parallel).compute_thread_count();
  if (given(CudaPath) && !sys::fs::is_directory(CudaPath))
    return createStringError("--cuda-path: '" + CudaPath + "' is not a folder");
  if (given(CudaPath))
    Settings.Checking.Parsing.CudaPath = realPath(CudaPath);
  clang::tidy::ClangTidyGlobalOptions Global;
  if (nestsTooDeeply(LineFilter) ||
      clang::tidy::parseLineFilter(LineFilter, Global))
    return createStringError(
        R"(--line-filter: expected [{"name":"a.cu","lines":[[1,9]]}, ...])");
  Settings.LineFilter = std::move(Global.LineFilter);
  return readAnalysisOptions(Settings.Checking.Analysing);
}

Error readShard(std::optional<Shard> &Part) {
  if (!given(ShardText))
    return Error::success();
  if (Error Failure = Shard::parse(ShardText).moveInto(Part))
    return createStringError("--shard=" + ShardText + ": " +
                             toString(std::move(Failure)));
  for (const cl::Option *Other :
       std::initializer_list<const cl::Option *>{&NewBaseline, &Serve})
    if (Other->getNumOccurrences() > 0)
      return createStringError("--" + Other->ArgStr +
                               " needs all the files, so it cannot go with "
                               "--shard");
  return Error::success();
}

ConfigSources configSources() {
  ConfigSources Sources = {given(ConfigText), given(ConfigFile), {}};
  Config &Overrides = Sources.Overrides;
  Overrides.Checks = given(Checks);
  Overrides.WarningsAsErrors = given(WarningsAsErrors);
  Overrides.HeaderFilterRegex = given(HeaderFilter);
  Overrides.ExcludeHeaderFilterRegex = given(ExcludeHeaderFilter);
  Overrides.UseColor = given(UseColor);
  Overrides.Own.Budget = given(Budget);
  Overrides.FormatStyle = given(FormatStyle);
  if (!RemovedArgs.empty())
    Overrides.RemovedArgs.emplace(RemovedArgs.begin(), RemovedArgs.end());
  if (!ExtraArgs.empty())
    Overrides.ExtraArgs.emplace(ExtraArgs.begin(), ExtraArgs.end());
  if (!ExtraArgsBefore.empty())
    Overrides.ExtraArgsBefore.emplace(ExtraArgsBefore.begin(),
                                      ExtraArgsBefore.end());
  return Sources;
}

Action action() {
  if (given(Explain))
    return Action::Explain;
  if (Serve)
    return Action::Serve;
  if (ListChecks)
    return Action::ListChecks;
  if (ExplainConfig)
    return Action::ExplainConfig;
  if (WriteConfig)
    return Action::WriteConfig;
  if (DumpConfig)
    return Action::DumpConfig;
  return VerifyConfig ? Action::VerifyConfig : Action::Check;
}

} // namespace

Expected<Invocation> parseCommandLine(ArrayRef<const char *> Words) {
  const ArrayRef<const char *> Own =
      Words.take_until([](StringRef Word) { return Word == "--"; });
  removeForeignOptions();
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-tidy " CUDA_TIDY_VERSION " (Clang " CLANG_VERSION_STRING ")\n";
  });
  // The parser prints what is wrong itself.
  if (!cl::ParseCommandLineOptions(Own.size(), Own.data(), Overview, &errs()))
    return createStringError("wrong usage; see --help");

  Invocation Result = {.Wanted = action(),
                       .Files = {{Paths.begin(), Paths.end()}, BuildPath},
                       .Configuration = configSources(),
                       .ExplainedRule = Explain,
                       .ExportFixes = ExportFixes,
                       .Baseline =
                           NewBaseline.empty() ? OldBaseline.getValue() : "",
                       .NewBaseline = NewBaseline,
                       .Depfile = Depfile,
                       .ProfileFolder = ProfileFolder,
                       .Overlay = Overlay,
                       .Reproducers = Reproduce,
                       .Notices = idleFlags(),
                       .Shape = Shape,
                       .AllowUnchecked = AllowUnchecked,
                       .ShowGaps = ShowGaps || FailOnGaps,
                       .FailOnGaps = FailOnGaps,
                       .Fix = Fix || FixErrors || FixNotes,
                       .Quiet = Quiet};
  if (Kernels && (Shape == Format::Sarif || Shape == Format::GitHub))
    return createStringError("--kernels needs --format=text, json or html");
  if (given(Budget) == 0U || Budget > LargestBudget)
    return createStringError(
        formatv("--budget={0}: expected a whole number from 1 to {1}",
                Budget.getValue(), LargestBudget));
  if (Changed || Serve || OnlyCuda)
    Result.Files.Reason = Changed ? Naming::Changed : Naming::IfCuda;
  if (Own.size() < Words.size())
    Result.Files.Flags.emplace(Own.end() + 1, Words.end());
  if (Error Failure = readShard(Result.Part))
    return Failure;
  if (Error Failure = readRunSettings(Result.Running))
    return Failure;
  Result.Files.CudaPath = Result.Running.Checking.Parsing.CudaPath;
  Result.Files.CacheDir = Result.Running.Checking.Parsing.CacheDir;
  return Result;
}

} // namespace cudatidy
