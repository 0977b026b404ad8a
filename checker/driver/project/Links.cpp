#include "driver/project/Links.h"

#include "driver/project/Database.h"
#include "driver/project/Definers.h"

#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cudatidy {
namespace {

using Definition = FileOutline::Definition;
using Names = std::set<StringRef>;

/// How far up the calls are followed into units that were not asked for, and
/// how many of those one unit may bring in.
constexpr unsigned MostLevels = 2;
constexpr unsigned MostCallers = 64;

/// Calls \p Visit on what the CUDA unit \p Work defines for others, with its
/// file.
void forEachOffer(
    const Job &Work, IncludeScanner &Scanner, const FileOutline &Own,
    function_ref<void(const Definition &, StringRef File)> Visit) {
  for (const StringRef File : Scanner.filesOf(Work).keys())
    for (const Definition &D :
         (File == Work.File ? Own : Scanner.outlineOf(File)).Definitions)
      if (D.IsOffered &&
          (File == Work.File || File.ends_with(".cu") || D.IsKernel))
        Visit(D, File);
}

class Linker {
public:
  Linker(std::vector<Job> All, IncludeScanner &Scanner)
      : Units(std::move(All)), Outlines(Scanner), Scanner(Scanner) {
    std::vector<size_t> Hosts;
    for (const auto [I, Work] : enumerate(Units)) {
      if (!compilesCuda(Work.Command))
        Hosts.push_back(I);
      else
        forEachOffer(Work, Scanner, Outlines.of(Work),
                     [&](const Definition &D, StringRef File) {
                       Offers[D.Name].push_back({I, File});
                       if (D.IsKernel)
                         Kernels.insert(D.Name);
                     });
    }
    // A host function that passes its arguments straight on is a link too.
    std::vector<std::pair<StringRef, size_t>> Relays;
    for (const size_t I : Hosts)
      for (const Definition &D : Outlines.of(Units[I]).Definitions)
        if (D.IsOffered && !D.IsMember &&
            (D.CallsRuntime || any_of(D.Uses, [&](StringRef Name) {
               return Offers.contains(Name);
             })))
          Relays.emplace_back(D.Name, I);
    for (const auto &[Name, I] : Relays)
      Offers[Name].push_back({I, Units[I].File});
    for (size_t I = 0; I < Units.size(); ++I)
      for (const StringRef Name : offersUsedBy(Units[I]))
        connect(I, Name);
  }

  std::vector<Job> Units;
  UnitOutlines Outlines;
  /// By callee, then by caller.
  std::map<size_t, std::map<size_t, Link::Functions>> Edges;

private:
  struct Offer {
    size_t Unit;
    StringRef File;
  };

  /// The address of a kernel is taken to launch it, and that of another
  /// function to register it, as a binding for Python does.
  [[nodiscard]] std::vector<StringRef> callsOf(const Definition &D) const {
    std::vector<StringRef> Called = D.Uses;
    copy_if(D.Addressed, std::back_inserter(Called),
            [&](StringRef Name) { return Kernels.contains(Name); });
    return Called;
  }

  bool declares(const Job &Work, StringRef Name) {
    return any_of(Scanner.filesOf(Work).keys(), [&](StringRef File) {
      return Scanner.outlineOf(File).Declared.contains(Name);
    });
  }

  /// For each function and macro of \p File, the offers that it leads to.
  const StringMap<Names> &wrappersIn(StringRef File) {
    const auto [Known, IsNew] = Wrappers.try_emplace(File);
    StringMap<Names> &Found = Known->second;
    for (const Definition &D :
         IsNew ? ArrayRef(Scanner.outlineOf(File).Definitions)
               : ArrayRef<Definition>())
      for (const StringRef Name : callsOf(D)) {
        if (Offers.contains(Name))
          Found[D.Name].insert(Name);
        // A copy, since adding to the map moves its buckets.
        if (const Names Inner = Found.lookup(Name); !Inner.empty())
          set_union(Found[D.Name], Inner);
      }
    return Found;
  }

  Names offersUsedBy(const Job &Work) {
    StringMap<Names> Through;
    for (const StringRef File : Scanner.filesOf(Work).keys())
      for (const auto &[Wrapper, Inner] : wrappersIn(File))
        set_union(Through[Wrapper], Inner);
    Names Used;
    for (const Definition &D : Outlines.of(Work).Definitions)
      for (const StringRef Name : callsOf(D)) {
        if (Offers.contains(Name))
          Used.insert(Name);
        if (const auto Inner = Through.find(Name); Inner != Through.end())
          set_union(Used, Inner->second);
      }
    for (const Definition &D : Outlines.of(Work).Definitions)
      // Its own function is meant, unless it declares an overload.
      if (Used.contains(D.Name) && !D.IsMember && !declares(Work, D.Name))
        Used.erase(D.Name);
    return Used;
  }

  /// A project may hold several programs, which use the same names.
  void connect(size_t Caller, StringRef Name) {
    const Job &From = Units[Caller];
    std::map<std::pair<size_t, ptrdiff_t>, std::set<size_t>> Ranked;
    Names Files;
    for (const Offer &O : Offers[Name]) {
      Files.insert(O.File);
      if (!Scanner.filesOf(From).contains(O.File) &&
          !(Scanner.outlineOf(From.File).HasMain &&
            Scanner.outlineOf(Units[O.Unit].File).HasMain))
        Ranked[kinship(From, Units[O.Unit])].insert(O.Unit);
    }
    if (!Ranked.empty())
      for (const size_t Callee : Ranked.rbegin()->second)
        Edges[Callee][Caller][Name.str()] = Files.size() == 1;
  }

  IncludeScanner &Scanner;
  StringMap<std::vector<Offer>> Offers;
  StringSet<> Kernels;                  ///< Among the offers.
  StringMap<StringMap<Names>> Wrappers; ///< By file.
};

/// Adds the links into \p Callee, less those that would close a cycle.
void addAcyclic(size_t Callee, Linker &All,
                const std::map<size_t, size_t> &Placed,
                std::map<size_t, bool> &Finished, Plan &Work) {
  if (!Finished.try_emplace(Callee, false).second)
    return;
  for (const auto &[Caller, Functions] : All.Edges[Callee]) {
    if (!Placed.contains(Caller))
      continue;
    addAcyclic(Caller, All, Placed, Finished, Work);
    if (Finished[Caller])
      Work.Links.push_back({Placed.at(Caller), Placed.at(Callee), Functions});
  }
  Finished[Callee] = true;
}

} // namespace

bool mayHaveCallers(const Job &Work, IncludeScanner &Scanner) {
  UnitOutlines Outlines(Scanner);
  const FileOutline &Own = Outlines.of(Work);
  bool Offers = any_of(Own.Definitions, std::mem_fn(&Definition::IsOffered));
  forEachOffer(Work, Scanner, Own,
               [&](const Definition &, StringRef) { Offers = true; });
  return (Offers && !Own.HasMain) || mayNeedDefiners(Work, Own, Scanner);
}

void addLinks(Plan &Work, ArrayRef<const Job *> Others, bool WithCallees,
              IncludeScanner &Scanner) {
  std::vector<Job> Units = Work.Jobs;
  std::set<Job> Known(Units.begin(), Units.end());
  copy_if(make_pointee_range(Others), std::back_inserter(Units),
          [&](const Job &Other) { return Known.insert(Other).second; });
  if (Units.size() < 2)
    return;
  Linker All(std::move(Units), Scanner);

  std::map<size_t, size_t> Placed; // From a unit to its job.
  for (size_t I = 0; I < Work.Jobs.size(); ++I)
    Placed[I] = I;
  auto Place = [&](size_t Unit, bool OnlyAsCaller) {
    if (Placed.try_emplace(Unit, Work.Jobs.size()).second)
      Work.Jobs.emplace_back(All.Units[Unit]).OnlyAsCaller = OnlyAsCaller;
  };
  for (unsigned Level = 0; WithCallees && Level < MostLevels; ++Level) {
    const SmallVector<size_t> Changed =
        to_vector_of<size_t>(make_first_range(Placed));
    for (const auto &[Callee, Callers] : All.Edges)
      if (any_of(make_first_range(Callers),
                 [&](size_t I) { return binary_search(Changed, I); }))
        Place(Callee, /*OnlyAsCaller=*/false);
  }
  for (unsigned Level = 0; Level < MostLevels; ++Level)
    for (const size_t Callee : to_vector(make_first_range(Placed)))
      for (const auto [Count, Caller] :
           enumerate(make_first_range(All.Edges[Callee])))
        if (Count < MostCallers)
          Place(Caller, /*OnlyAsCaller=*/true);

  std::map<size_t, bool> Finished;
  for (const size_t Unit : make_first_range(Placed))
    addAcyclic(Unit, All, Placed, Finished, Work);
  // From all edges, so that a caller's result serves whichever callee is asked
  // for.
  std::map<size_t, std::set<std::string>> Called;
  for (const auto &Callers : make_second_range(All.Edges))
    for (const auto &[Caller, Functions] : Callers)
      for (const std::string &Name : make_first_range(Functions))
        Called[Caller].insert(Name);
  const DefinerIndex Definers(All.Units, All.Outlines);
  for (const auto [Unit, Index] : Placed) {
    append_range(Work.Jobs[Index].DefinedElsewhere, Called[Unit]);
    Work.Jobs[Index].Definers = Definers.of(Unit, Scanner);
  }
}

} // namespace cudatidy
