# Writes OUTPUT, a C file with the names and the text of SOURCES, and a digest of them all.
foreach(name IN LISTS SOURCES)
  file(READ "${name}" bytes HEX)
  string(SHA256 digest "${digest}${name}${bytes}")
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${bytes}")
  string(APPEND names "\"${name}\",\n")
  string(APPEND texts "\"${text}\",\n")
endforeach()
list(LENGTH SOURCES count)
file(WRITE "${OUTPUT}" "const int device_source_count = ${count};
const char device_source_digest[] = \"${digest}\";
const char *const device_source_names[] = {\n${names}};
const char *const device_source_texts[] = {\n${texts}};\n")
