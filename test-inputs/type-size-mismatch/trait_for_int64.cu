// The accessor reads a trait that is specialised for int64_t.
#include <cstdint>

template <typename T> struct TypeCode;
template <> struct TypeCode<int64_t> { static constexpr int value = 4; };
struct Array {
  int code;
  void* storage;
  template <typename T> T* as() const { return code == TypeCode<T>::value ? static_cast<T*>(storage) : nullptr; }
};

#if BUG
bool holdsIds(const Array& array) { return array.as<long>(); }  // expect: cuda-type-size-mismatch
#else
bool holdsIds(const Array& array) { return array.as<int64_t>(); }
#endif  // BUG
