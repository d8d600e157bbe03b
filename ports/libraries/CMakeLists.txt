# Builds the parts of the third-party libraries that ilk uses, from their sources in SOURCES, and
# installs them where ilk's own build will find them. Most of their own builds would spend far longer
# on probing the compiler, and on parts that ilk does not use.
cmake_minimum_required(VERSION 3.20)
project(libraries LANGUAGES C)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-w -g0 -ffunction-sections -fdata-sections)

# The patterns are relative to the package's folder.
function(add_package_library name kind package)
    list(TRANSFORM ARGN PREPEND ${SOURCES}/${package}/)
    file(GLOB sources ${ARGN})
    add_library(${name} ${kind} ${sources})
    install(TARGETS ${name} RUNTIME DESTINATION lib)
endfunction()

set(LIBUV_BUILD_SHARED OFF CACHE BOOL "")
set(BUILD_TESTING OFF CACHE BOOL "")
# Unlike a link, a compilation is all that libuv's probes of warning flags need.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
add_subdirectory(${SOURCES}/libuv1 libuv)

install(FILES ${SOURCES}/xxhash/xxhash.h TYPE INCLUDE)

add_package_library(deflate STATIC libdeflate lib/deflate_*.c lib/utils.c lib/*/cpu_features.c)
target_include_directories(deflate PRIVATE ${SOURCES}/libdeflate)
install(FILES ${SOURCES}/libdeflate/libdeflate.h TYPE INCLUDE)

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
endforeach()
configure_file(${SOURCES}/jansson/src/jansson_config.h.in jansson_config.h)
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "#define INITIAL_HASHTABLE_ORDER 3\n")
add_package_library(jansson STATIC jansson src/*.c)
target_include_directories(jansson PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(jansson PRIVATE HAVE_STDINT_H HAVE_UNISTD_H HAVE_FCNTL_H HAVE_SCHED_H
                           HAVE_ATOMIC_BUILTINS USE_URANDOM USE_WINDOWS_CRYPTOAPI
                           utf8_encode=jansson_utf8_encode) # ilk has a function of that name.
install(FILES ${SOURCES}/jansson/src/jansson.h ${PROJECT_BINARY_DIR}/jansson_config.h TYPE INCLUDE)

# The headers are installed with our configuration in place of the default one.
file(COPY ${SOURCES}/mbedtls/include DESTINATION mbedtls PATTERN mbedtls_config.h EXCLUDE)
configure_file(mbedtls_config.h mbedtls/include/mbedtls/mbedtls_config.h COPYONLY)
set(parts aes asn1* base64 bignum bignum_core constant_time ctr_drbg entropy* md oid platform*
          rsa* sha1 sha256 sha512)
list(TRANSFORM parts REPLACE ".+" "library/\\0.c")
add_package_library(mbedcrypto STATIC mbedtls ${parts})
target_include_directories(mbedcrypto PRIVATE ${PROJECT_BINARY_DIR}/mbedtls/include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/mbedtls/include/ TYPE INCLUDE)

add_package_library(Zydis STATIC zydis src/Decoder*.c src/Formatter*.c src/Mnemonic.c src/Register.c
                    src/SharedData.c src/String.c src/Utils.c)
target_include_directories(Zydis PRIVATE ${SOURCES}/zydis/include ${SOURCES}/zydis/src
                           ${SOURCES}/zycore-c/include)
target_compile_definitions(Zydis PRIVATE ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD)
install(DIRECTORY ${SOURCES}/zydis/include/ ${SOURCES}/zycore-c/include/ TYPE INCLUDE)

# ilk loads this only to show Arm64 code.
add_package_library(capstone SHARED capstone *.c arch/AArch64/*.c)
target_include_directories(capstone PRIVATE ${SOURCES}/capstone/include)
target_compile_definitions(capstone PRIVATE CAPSTONE_HAS_ARM64 CAPSTONE_USE_SYS_DYN_MEM
                           CAPSTONE_SHARED)
target_link_options(capstone PRIVATE -s)
install(DIRECTORY ${SOURCES}/capstone/include/capstone TYPE INCLUDE)
