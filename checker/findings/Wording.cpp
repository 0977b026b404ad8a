#include "findings/Wording.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudatidy {

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string pathFrom(StringRef Folder, StringRef Path) {
  Path.consume_front((Folder + "/").str());
  return Path.str();
}

std::string displayPath(StringRef Path) {
  SmallString<256> Here;
  return sys::fs::real_path(".", Here) ? Path.str() : pathFrom(Here, Path);
}

std::string listedPaths(ArrayRef<std::string> Paths) {
  constexpr size_t MostNamed = 8;
  const std::string Text =
      join(map_range(Paths.take_front(MostNamed), displayPath), ", ");
  return Paths.size() <= MostNamed
             ? Text
             : Text + ", and " + utostr(Paths.size() - MostNamed) + " more";
}

std::string suggestion(StringRef Typed, ArrayRef<std::string> Known) {
  const std::string *Best = nullptr;
  size_t BestDistance = (Typed.size() / 3) + 1;
  for (const std::string &Name : Known) {
    // A name with a word left out is many edits away, but plainly meant.
    const size_t Distance = Typed.size() > 3 && StringRef(Name).contains(Typed)
                                ? 1
                                : Typed.edit_distance_insensitive(Name);
    if (Distance < BestDistance) {
      Best = &Name;
      BestDistance = Distance;
    }
  }
  return Best ? "; did you mean '" + *Best + "'?" : "";
}

} // namespace cudatidy
