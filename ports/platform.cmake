# What depends on the platform that ilk is built for.

string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} processor)
if(processor MATCHES "^(x86_64|amd64)$")
    set(architecture x64)
elseif(processor MATCHES "^(aarch64|arm64)$")
    set(architecture arm64)
else()
    message(FATAL_ERROR "ilk runs on x64 and Arm64, and not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# `system` is .NET's name. `other_systems` matches the folders of src/ that are left out.
if(WIN32)
    set(system win)
    set(other_systems "posix|linux|macos")
    string(COMPARE EQUAL ${architecture} x64 has_debugger)
    add_compile_definitions(WIN32_LEAN_AND_MEAN NOGDI)
    # For libuv's UV_ONCE_INIT.
    set_source_files_properties(src/os/global_lock.c PROPERTIES COMPILE_OPTIONS -Wno-missing-braces)
    # The stack is as large as on the other systems, for which the limits on nesting are set.
    add_link_options(-Wl,--stack,8388608)
    set(system_libraries advapi32 bcrypt dbghelp iphlpapi ntdll ole32 shell32 user32 userenv ws2_32)
elseif(APPLE)
    set(system osx)
    set(other_systems "linux|windows")
    set(has_debugger OFF)
    set(system_libraries iconv)
else()
    execute_process(COMMAND ${CMAKE_C_COMPILER} -dumpmachine OUTPUT_VARIABLE machine)
    string(REGEX MATCH "-musl" c_library "${machine}")
    set(system linux${c_library})
    set(other_systems "macos|windows")
    set(has_debugger ON)
    add_compile_definitions(_GNU_SOURCE)
    add_link_options(-Wl,--as-needed)
    set(system_libraries ${CMAKE_DL_LIBS} m)
    set(terminal_libraries edit:histedit.h ncursesw:curses.h)
    # Some distributions keep a part of ncurses in a library of its own.
    find_library(tinfo_LIBRARY NAMES tinfow tinfo)
    if(tinfo_LIBRARY)
        list(APPEND terminal_libraries tinfo)
    endif()
endif()

string(TOUPPER ${architecture} capitals)
add_compile_definitions(ILK_SYSTEM="${system}" ILK_PLATFORM="${system}-${architecture}"
                        ILK_ARCHITECTURE="${architecture}" ILK_ARCHITECTURE_IN_CAPITALS="${capitals}")

# The same arithmetic everywhere: Arm64 would otherwise have unsigned characters, and would round a
# multiplication and an addition only once.
add_compile_options(-fsigned-char -ffp-contract=off)

if(ILK_BUNDLED_LIBRARIES)
    add_compile_options(-g0 -ffunction-sections -fdata-sections)
    add_link_options($<IF:$<BOOL:${APPLE}>,-Wl$<COMMA>-dead_strip,-Wl$<COMMA>--gc-sections>)
    set(CMAKE_SKIP_RPATH ON)
endif()
