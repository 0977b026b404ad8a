// Brings in another unit's function when what it gives back decides a launch, a
// buffer or a copy.
#pragma once

#include "frontend/Unit.h"
#include "trace/HostRun.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace cudatidy {

class Importer {
public:
  /// Parses a unit, by its number. Gives nothing if that cannot be done.
  using Parser = llvm::function_ref<std::optional<Unit>(size_t)>;

  /// \p Definers has the number of the unit that appears to define each name.
  Importer(std::map<std::string, size_t> Definers, Parser Parse);

  [[nodiscard]] const ForeignDefinitions &definitions() const { return Known; }

  /// Says whether there is now more to enter than \p Run had.
  bool importFor(const HostRun &Run);

private:
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &Declared);

  std::map<std::string, size_t> Definers;
  Parser Parse;
  std::map<size_t, std::optional<Unit>> Units;
  ForeignDefinitions Known;
  llvm::DenseSet<const clang::FunctionDecl *> Tried;
};

} // namespace cudatidy
