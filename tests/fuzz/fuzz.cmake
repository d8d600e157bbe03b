# The fuzz targets, in two programs: ilk-fuzz has libFuzzer, and ilk-replay needs no special compiler.

file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
list(FILTER fuzz_sources EXCLUDE REGEX "_main\\.c$")
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC ilk_commands ilk_debugger)

# sandbox.c stands between ilk and these functions of the C library and of libuv.
foreach(function open opendir mkdir mmap munmap fork clone posix_spawn kill socket mkdtemp
                 uv_fs_open uv_fs_scandir uv_fs_mkdir uv_fs_mkdtemp)
    target_link_options(fuzz_targets INTERFACE -Wl,--wrap=${function})
endforeach()

add_executable(ilk-fuzz EXCLUDE_FROM_ALL tests/fuzz/libfuzzer_main.c)
target_link_libraries(ilk-fuzz PRIVATE fuzz_targets)
target_link_options(ilk-fuzz PRIVATE -fsanitize=fuzzer)
if(ILK_FUZZ)
    foreach(library ilk_tools ilk_debugger ilk_commands)
        target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    set_source_files_properties(src/base/arena.c PROPERTIES COMPILE_DEFINITIONS ILK_FUZZ)
    target_link_options(ilk_tools INTERFACE -fsanitize=fuzzer-no-link)
    set_target_properties(ilk-fuzz PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

# Linking all of ilk once more with optimisation takes far longer than the replay does. Such a build
# only compiles the targets.
string(TOUPPER CMAKE_INTERPROCEDURAL_OPTIMIZATION_${CMAKE_BUILD_TYPE} optimises_at_link)
add_executable(ilk-replay EXCLUDE_FROM_ALL tests/fuzz/replay_main.c)
target_link_libraries(ilk-replay PRIVATE fuzz_targets)
if(ILK_UNIT_TESTS)
    set_target_properties(fuzz_targets PROPERTIES EXCLUDE_FROM_ALL OFF)
    if(NOT ${optimises_at_link})
        set_target_properties(ilk-replay PROPERTIES EXCLUDE_FROM_ALL OFF)
    endif()
endif()
