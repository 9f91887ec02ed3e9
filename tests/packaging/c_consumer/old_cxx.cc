// Fails if linking tenon::c has raised the language's version, or tenon's is not the package's.
#include <tenon/c_api.h>

#include <string>

#if !defined(EXPECTED_VERSION)
#define EXPECTED_VERSION "none"
#endif

int main() {
  return __cplusplus == 201103L && std::string(tenon_version()) == EXPECTED_VERSION ? 0 : 1;
}
