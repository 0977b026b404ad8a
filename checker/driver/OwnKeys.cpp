#include "driver/OwnKeys.h"

#include "driver/project/Database.h"
#include "evaluator/library/rows/Rows.h"
#include "target/Gpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using cudatidy::DeclaredLaunch;

LLVM_YAML_IS_SEQUENCE_VECTOR(DeclaredLaunch)
LLVM_YAML_IS_SEQUENCE_VECTOR(cudatidy::DescribedFunction)
LLVM_YAML_IS_STRING_MAP(int64_t)

namespace {

/// Whether \p Text is a name and then template arguments, and nothing more.
bool isInstance(StringRef Text) {
  const auto [Name, Arguments] = Text.split('<');
  return !Name.trim().empty() && Arguments.rtrim().ends_with(">") &&
         all_of(Name.trim(),
                [](char C) { return isAlnum(C) || C == '_' || C == ':'; }) &&
         Arguments.find_first_of(";{}#\"\\\n") == StringRef::npos;
}

/// A `*` between spaces is a product.
bool isGlob(StringRef Text) {
  return Text.find_first_of("?[") != StringRef::npos ||
         Text.count('*') != Text.count(" * ");
}

} // namespace

template <> struct yaml::MappingTraits<cudatidy::DescribedFunction> {
  static void mapping(IO &Io, cudatidy::DescribedFunction &Function) {
    Io.mapRequired("Name", Function.Name);
    Io.mapRequired("Does", Function.Does);
  }

  static std::string validate(IO & /*Io*/,
                              cudatidy::DescribedFunction &Function) {
    if (Error Failure = cudatidy::checkScript(Function.Does))
      return "in Does: " + toString(std::move(Failure));
    return "";
  }
};

template <> struct yaml::CustomMappingTraits<cudatidy::StatedRanges> {
  static void inputOne(IO &Io, StringRef Name, cudatidy::StatedRanges &Ranges) {
    Io.mapRequired(Name, Ranges[Name.str()]);
  }

  static void output(IO &Io, cudatidy::StatedRanges &Ranges) {
    for (auto &[Name, Ends] : Ranges)
      Io.mapRequired(Name, Ends);
  }
};

template <> struct yaml::MappingTraits<DeclaredLaunch> {
  static void mapping(IO &Io, DeclaredLaunch &Launch) {
    Io.mapRequired("Kernel", Launch.Kernel);
    Io.mapOptional("Block", Launch.Block);
    Io.mapOptional("Grid", Launch.Grid);
    Io.mapOptional("SharedBytes", Launch.SharedBytes);
    Io.mapOptional("Arguments", Launch.Arguments,
                   std::map<std::string, int64_t>());
  }

  static std::string validate(IO & /*Io*/, DeclaredLaunch &Launch) {
    if (Error Failure = GlobPattern::create(Launch.Kernel).takeError())
      return "Kernel is not a glob: " + toString(std::move(Failure));
    for (const std::vector<int64_t> &Extents : {Launch.Block, Launch.Grid})
      if (Extents.size() > 3 || any_of(Extents, [](int64_t Extent) {
            return Extent < 1 || Extent > std::numeric_limits<uint32_t>::max();
          }))
        return "Block and Grid each take up to three positive numbers";
    return Launch.SharedBytes && *Launch.SharedBytes < 0
               ? "SharedBytes is negative"
               : "";
  }
};

template <> struct yaml::MappingTraits<cudatidy::OwnKeys> {
  static void mapping(IO &Io, cudatidy::OwnKeys &Keys) {
    Io.mapOptional("IncludeFolders", Keys.IncludeFolders);
    Io.mapOptional("Launches", Keys.Launches);
    Io.mapOptional("Instantiate", Keys.Instantiate);
    Io.mapOptional("Functions", Keys.Functions);
    Io.mapOptional("Ranges", Keys.Ranges, cudatidy::StatedRanges());
    Io.mapOptional("Budget", Keys.Budget);
  }

  static std::string validate(IO & /*Io*/, cudatidy::OwnKeys &Keys) {
    if (Keys.Budget == 0U || Keys.Budget > cudatidy::LargestBudget)
      return formatv("Budget is a whole number from 1 to {0}",
                     cudatidy::LargestBudget);
    for (const auto &[Name, Ends] : Keys.Ranges)
      if (Ends.size() != 2 || Ends[0] > Ends[1])
        return "the range of '" + Name +
               "' is not two numbers with the lower first, such as [1, 4096]";
    for (const std::string &Text : Keys.Instantiate)
      if (!isInstance(Text))
        return "'" + Text +
               "' is not a name with template arguments; in a "
               "list between brackets, one that has a comma needs quotes";
    return "";
  }
};

namespace cudatidy {
namespace {

/// The stretches of \p Text that its own top-level keys and their values take.
std::vector<std::pair<size_t, size_t>> ownEntries(StringRef Text) {
  SourceMgr Sources;
  // Clang-tidy's parser names what is wrong with the syntax.
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Sources);
  auto Document = Stream.begin();
  auto *Top = dyn_cast_if_present<yaml::MappingNode>(Document->getRoot());
  std::vector<std::pair<size_t, size_t>> Entries;
  if (!Top)
    return Entries;
  size_t End = std::min(Text.rfind("\n..."), Text.size());
  bool InOwn = false;
  for (yaml::KeyValueNode &Entry : *Top) {
    const auto *Key = dyn_cast_if_present<yaml::ScalarNode>(Entry.getKey());
    if (!Key)
      break;
    const size_t At = Key->getRawValue().begin() - Text.begin();
    if (Text.take_front(At).rtrim().ends_with("{"))
      End = Text.rfind('}');
    if (InOwn)
      Entries.back().second = At;
    InOwn =
        is_contained<StringRef>({"IncludeFolders", "Launches", "Instantiate",
                                 "Functions", "Ranges", "Budget"},
                                Key->getRawValue().trim("\"'"));
    if (InOwn)
      Entries.emplace_back(At, End);
  }
  if (Stream.failed())
    Entries.clear();
  return Entries;
}

} // namespace

std::vector<std::string> OwnKeys::instances() const {
  std::vector<std::string> All = Instantiate;
  for (const DeclaredLaunch &Launch : Launches)
    if (isInstance(Launch.Kernel) && !isGlob(Launch.Kernel))
      All.push_back(Launch.Kernel);
  return All;
}

void OwnKeys::merge(const OwnKeys &Stronger) {
  append_range(IncludeFolders, Stronger.IncludeFolders);
  append_range(Launches, Stronger.Launches);
  append_range(Instantiate, Stronger.Instantiate);
  // The first row that fits a call is taken.
  Functions.insert(Functions.begin(), Stronger.Functions.begin(),
                   Stronger.Functions.end());
  for (const auto &[Name, Ends] : Stronger.Ranges)
    Ranges[Name] = Ends;
  if (Stronger.Budget)
    Budget = Stronger.Budget;
}

Expected<OwnKeys> OwnKeys::take(std::string &Text, StringRef Origin,
                                StringRef File) {
  // It would count as indentation below.
  const size_t Mark = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  Text.erase(0, Mark);
  OwnKeys Keys;
  for (const auto &[Begin, End] : ownEntries(Text)) {
    // The entry alone, on the lines and columns where it stood.
    std::string Alone = Text.substr(0, End);
    for (const auto [I, C] : enumerate(MutableArrayRef(Text.data(), End)))
      if (C != '\n')
        (I < Begin ? Alone[I] : C) = ' ';
    std::string Mistake;
    yaml::Input Reader(
        MemoryBufferRef(StringRef(Alone).rtrim(", \r\n"), Origin), nullptr,
        [](const SMDiagnostic &D, void *First) {
          if (std::string &Kept = *static_cast<std::string *>(First);
              Kept.empty())
            Kept = formatv("{0}:{1}:{2}: {3}", D.getFilename(), D.getLineNo(),
                           D.getColumnNo() + 1, D.getMessage());
        },
        &Mistake);
    OwnKeys Read;
    Reader >> Read;
    if (!Mistake.empty())
      return createStringError(Mistake);
    size_t At = Begin;
    for (DeclaredLaunch &Launch : Read.Launches) {
      At = std::min(Alone.find("Kernel:", At + 1), End - 1);
      Launch.At = {File.str(), unsigned(Mark + At), unsigned(Mark + At)};
    }
    Keys.merge(Read);
  }
  for (std::string &Folder : Keys.IncludeFolders)
    Folder = realPath(Folder, sys::path::parent_path(File));
  return Keys;
}

std::string OwnKeys::asText() const {
  if (IncludeFolders.empty() && Launches.empty() && Instantiate.empty() &&
      Functions.empty() && Ranges.empty() && !Budget)
    return "";
  OwnKeys Copy = *this;
  std::string Text;
  raw_string_ostream Out(Text);
  yaml::Output Writer(Out);
  Writer << Copy;
  // Without the marks around a document.
  return StringRef(Text).split('\n').second.rsplit("...").first.str();
}

} // namespace cudatidy
