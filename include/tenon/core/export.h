/* Marks what a shared library exports. Both the C and the C++ headers use it. */
#ifndef TENON_CORE_EXPORT_H_
#define TENON_CORE_EXPORT_H_

#if defined(_WIN32) && defined(TENON_BUILDING_DLL)
#define TENON_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TENON_EXPORT __attribute__((visibility("default")))
#else
#define TENON_EXPORT /* A DLL's import library is all that its users need. */
#endif

#endif
