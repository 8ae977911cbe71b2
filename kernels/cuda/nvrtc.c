// Finding NVRTC, and compiling with it.
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cuda/gpu.h"

#define LIBRARY "libnvrtc.so.1{3,2}"
#define IN_WHEELS "nvidia/{cu13,cuda_nvrtc}/lib/" LIBRARY
// Under a toolkit's, a conda environment's or a virtual environment's root.
#define IN_PREFIX                                                                                  \
  "{{lib64,lib,targets/*/lib}/" LIBRARY ",lib/python3*/{site,dist}-packages/" IN_WHEELS "}"

typedef struct {
  nvrtc *found;
  int architecture, driver_major;
  char rejected[PATH_MAX + 128]; // why the last one that was found will not do
} search;

// A cubin runs on later cards of its own major version.
static int nearest_architecture(const nvrtc_calls *calls, int wanted) {
  int count = 0, known[256], best = 0;
  if (calls->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > 256 ||
      calls->nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
    return 0;
  for (int n = 0; n < count; n++)
    best = known[n] <= wanted && known[n] / 10 == wanted / 10 && known[n] > best ? known[n] : best;
  return best;
}

// NVRTC opens its built-ins by name, which finds them in a wheel only once they are loaded.
static bool adopt(nvrtc *n) {
  Dl_info info;
  struct stat file;
  char path[PATH_MAX], builtins[PATH_MAX + 64];
  if (!dladdr((void *)n->calls.nvrtcVersion, &info) || !realpath(info.dli_fname, path) ||
      stat(path, &file) != 0)
    return false;
  const char *name = strrchr(path, '/') + 1;
  snprintf(n->identity, sizeof n->identity, "%s, %d, %lld bytes, for sm_%d", name, n->version,
           (long long)file.st_size, n->architecture);
  snprintf(builtins, sizeof builtins, "%.*slibnvrtc-builtins.so.%d.%d", (int)(name - path), path,
           n->version / 100, n->version % 100);
  return dlopen(builtins, RTLD_LAZY) || dlopen(strrchr(builtins, '/') + 1, RTLD_LAZY);
}

static bool try_library(search *s, const char *path) {
  void *library = dlopen(path, RTLD_LAZY);
  if (!library)
    return false;
  nvrtc_calls *calls = &s->found->calls;
  bool is_whole = true;
  int major = 0, minor = 0;
  NVRTC_CALLS(LOAD_CALL)
  if (!is_whole || calls->nvrtcVersion(&major, &minor) != NVRTC_SUCCESS || major < 12) {
    snprintf(s->rejected, sizeof s->rejected, "%s is not NVRTC 12 or 13", path);
  } else if (major > s->driver_major) {
    snprintf(s->rejected, sizeof s->rejected, "%s needs a driver for CUDA %d", path, major);
  } else if (!(s->found->architecture = nearest_architecture(calls, s->architecture))) {
    snprintf(s->rejected, sizeof s->rejected, "%s cannot compile for sm_%d", path, s->architecture);
  } else {
    s->found->version = 100 * major + minor;
    if (adopt(s->found))
      return true;
    snprintf(s->rejected, sizeof s->rejected, "%s lacks its libnvrtc-builtins", path);
  }
  (void)dlclose(library);
  return false;
}

// `folders` may be several, as in PATH, or NULL. Only `pattern` has wildcards.
static bool try_under(search *s, const char *folders, const char *pattern) {
  bool is_found = false;
  for (const char *next = folders; next && *next && !is_found; next += *next == ':') {
    char whole[2 * PATH_MAX];
    const bool is_absolute = *next == '/'; // code is never loaded from where a run happens to be
    size_t length = 0;
    for (; *next && *next != ':'; next++)
      if (length < PATH_MAX)
        length +=
            (size_t)sprintf(whole + length, strchr("*?[]{},\\", *next) ? "\\%c" : "%c", *next);
    snprintf(whole + length, sizeof whole - length, "/%s", pattern);
    glob_t matches = {0};
    if (is_absolute && glob(whole, GLOB_BRACE, NULL, &matches) == 0)
      for (size_t n = 0; n < matches.gl_pathc && !is_found; n++)
        is_found = try_library(s, matches.gl_pathv[n]);
    globfree(&matches);
  }
  return is_found;
}

// In a wheel, this library lies in a package beside NVIDIA's.
static bool try_beside_flowinit(search *s) {
  Dl_info info;
  char path[PATH_MAX];
  if (!dladdr(listed_kernels, &info) || !strchr(info.dli_fname, '/') ||
      !realpath(info.dli_fname, path))
    return false;
  *strrchr(path, '/') = '\0';
  return try_under(s, path, "{..,../..}/" IN_WHEELS) || try_under(s, path, "../" IN_PREFIX);
}

static bool try_everywhere(search *s) {
  static const char *const prefixes[] = {"CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"};
  for (size_t n = 0; n < sizeof prefixes / sizeof *prefixes; n++)
    if (try_under(s, getenv(prefixes[n]), IN_PREFIX))
      return true;
  return try_beside_flowinit(s) || try_library(s, "libnvrtc.so.13") ||
         try_library(s, "libnvrtc.so.12") || try_under(s, getenv("PYTHONPATH"), IN_WHEELS) ||
         try_under(s, getenv("PATH"), "../" IN_PREFIX) ||
         try_under(s, getenv("HOME"), ".local/" IN_PREFIX) ||
         try_under(s, "/usr/local:/opt", "cuda*/" IN_PREFIX);
}

bool find_nvrtc(nvrtc *found, int architecture, int driver_major, char *why_not, size_t size) {
  const char *named = getenv("FLOWINIT_NVRTC");
  search s = {found, architecture, driver_major,
              "NVRTC, which compiles the kernels, was not found"};
  if (named && *named)
    snprintf(s.rejected, sizeof s.rejected, "NVRTC cannot be loaded from FLOWINIT_NVRTC, %s",
             named);
  if (named && *named ? try_library(&s, named) : try_everywhere(&s))
    return true;
  const bool needs_12 = driver_major == 12 || architecture < 75;
  snprintf(why_not, size,
           "%.600s. Install it with `pip install %s`, with conda's package cuda-nvrtc, or with a "
           "CUDA %d toolkit; FLOWINIT_NVRTC may name its file",
           s.rejected, needs_12 ? "nvidia-cuda-nvrtc-cu12" : "nvidia-cuda-nvrtc",
           needs_12 ? 12 : 13);
  return false;
}

static void explain(const nvrtc_calls *calls, nvrtcProgram compiled, nvrtcResult result,
                    char *why_not, size_t size) {
  size_t length = 0;
  char *log = compiled && calls->nvrtcGetProgramLogSize(compiled, &length) == NVRTC_SUCCESS
                  ? malloc(length)
                  : NULL;
  snprintf(why_not, size, "%s: %s", calls->nvrtcGetErrorString(result),
           log && calls->nvrtcGetProgramLog(compiled, log) == NVRTC_SUCCESS ? log : "no log");
  free(log);
}

cubin compile_text(const nvrtc *n, const char *text, char *why_not, size_t size) {
  const nvrtc_calls *calls = &n->calls;
  char target[32];
  snprintf(target, sizeof target, "--gpu-architecture=sm_%d", n->architecture);
  // Without contraction, a GPU rounds as a CPU does. From 12.9 on, NVRTC would keep a second cache.
  const char *const options[] = {target, "--std=c++17", "--fmad=false", "--generate-line-info",
                                 "--no-cache"};
  nvrtcProgram compiled = NULL;
  cubin code = {0};
  nvrtcResult result = calls->nvrtcCreateProgram(&compiled, text, "recipe.cu", device_source_count,
                                                 device_source_texts, device_source_names);
  if (result == NVRTC_SUCCESS)
    result = calls->nvrtcCompileProgram(compiled, n->version >= 1209 ? 5 : 4, options);
  if (result == NVRTC_SUCCESS)
    result = calls->nvrtcGetCUBINSize(compiled, &code.size);
  if (result == NVRTC_SUCCESS && (code.bytes = malloc(code.size)))
    result = calls->nvrtcGetCUBIN(compiled, code.bytes);
  snprintf(why_not, size, "out of memory");
  if (result != NVRTC_SUCCESS)
    explain(calls, compiled, result, why_not, size);
  if ((compiled && calls->nvrtcDestroyProgram(&compiled) != NVRTC_SUCCESS) ||
      result != NVRTC_SUCCESS) {
    free(code.bytes);
    code.bytes = NULL;
  }
  return code;
}
