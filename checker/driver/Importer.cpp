#include "driver/Importer.h"

#include "evaluator/Memory.h"
#include "frontend/CudaDecls.h"
#include "logic/Rewrite.h"
#include "summaries/ForeignCall.h"
#include "syntax/CallGraph.h"

#include "llvm/ADT/SetVector.h"

using clang::FunctionDecl;
using llvm::dyn_cast;

namespace cudatidy {
namespace {

/// Each costs a parse.
constexpr size_t MostUnits = 3;

/// The variables of \p Roots, and of what the objects among them hold.
llvm::DenseSet<Term> variablesOf(std::vector<Term> Roots) {
  llvm::erase(Roots, Term());
  llvm::DenseSet<Term> Found;
  std::vector<Term> Held;
  auto Add = [&](Term T) {
    if (T.symbol() && Found.insert(T).second && T.symbol()->Pointee)
      for (const Cell &Part :
           llvm::make_second_range(T.symbol()->Pointee->Held.Cells))
        Held.push_back(Part.Value);
    return true;
  };
  walk(Roots, Add);
  walk(std::exchange(Held, {}), Add);
  return Found;
}

/// What the launches, the GPU's buffers and the copies of \p Run rest on.
llvm::DenseSet<Term> decisiveIn(const HostRun &Run) {
  std::vector<Term> Roots;
  for (const Event &E : Run.Events.all())
    if (const auto *Site = dyn_cast<Launch>(&E)) {
      llvm::append_range(Roots, llvm::concat<const Term>(
                                    Site->Grid, Site->Block, Site->Arguments));
      Roots.push_back(Site->SharedBytes);
    } else if (const auto *Made = dyn_cast<Allocation>(&E);
               Made && !Made->Made->isPageable()) {
      Roots.push_back(Made->Count.Bytes);
    } else if (const auto *Moved = dyn_cast<Copy>(&E)) {
      llvm::append_values(Roots, Moved->To.Pointer, Moved->From.Pointer,
                          Moved->Bytes);
    } else if (const auto *Unseen = dyn_cast<OpaqueCall>(&E);
               Unseen && Unseen->Exported) {
      llvm::append_range(Roots, Unseen->Arguments);
    }
  return variablesOf(std::move(Roots));
}

/// A kernel is run by the unit that has its device code.
bool launches(const FunctionDecl &Definition) {
  CallGraph Graph(Walk::Run);
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(&Definition);
  for (size_t Next = 0; Next < Reached.size();) {
    const FunctionDecl &Caller = *Reached[Next++];
    Graph.add(Caller);
    for (const CallEdge &Edge : Graph.callsFrom(Caller)) {
      const FunctionDecl *Body = nullptr;
      if (executionOf(*Edge.Callee) == Execution::Kernel)
        return true;
      if (Edge.Callee->hasBody(Body) && Place::of(*Body).isUserCode())
        Reached.insert(Body);
    }
  }
  return false;
}

} // namespace

Importer::Importer(std::map<std::string, size_t> Definers, Parser Parse)
    : Definers(std::move(Definers)), Parse(Parse) {
  llvm::append_range(Known.Available, llvm::make_first_range(this->Definers));
}

const FunctionDecl *Importer::definitionOf(const FunctionDecl &Declared) {
  const size_t Number = Definers.at(Declared.getNameAsString());
  if (!Units.contains(Number) && Units.size() < MostUnits)
    Units[Number] = Parse(Number);
  const auto Parsed = Units.find(Number);
  if (Parsed == Units.end() || !Parsed->second ||
      !Parsed->second->host().Errors.empty())
    return nullptr;
  const ForeignCall Expected = {.Symbol = symbolOf(Declared),
                                .Parameters = shapesOf(Declared)};
  for (const FunctionDecl *Function : Parsed->second->host().Functions)
    if (Function->isExternallyVisible() &&
        Function->getNameAsString() == Declared.getNameAsString() &&
        symbolOf(*Function) == Expected.Symbol)
      return Expected.suits(*Function) && !launches(*Function) ? Function
                                                               : nullptr;
  return nullptr;
}

bool Importer::importFor(const HostRun &Run) {
  std::optional<llvm::DenseSet<Term>> Decisive;
  const size_t Before = Known.Imported.size();
  for (const OpaqueCall *Call : Run.Events.of<OpaqueCall>()) {
    if (Call->Outputs.empty() ||
        Tried.contains(Call->Callee->getCanonicalDecl()))
      continue;
    if (!Decisive)
      Decisive = decisiveIn(Run);
    if (llvm::none_of(variablesOf(Call->Outputs),
                      [&](Term T) { return Decisive->contains(T); }))
      continue;
    Tried.insert(Call->Callee->getCanonicalDecl());
    if (const FunctionDecl *Definition = definitionOf(*Call->Callee))
      Known.Imported[Call->Callee->getCanonicalDecl()] = Definition;
  }
  return Known.Imported.size() > Before;
}

} // namespace cudatidy
