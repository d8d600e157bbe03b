# Usage: cmake -DILK=PROGRAM -P write-completion.cmake
# Writes the completion scripts to completion/ in the current folder. Each is a script from the folder
# beside this file, with the table that ilk generates in place of its mark.

execute_process(COMMAND ${ILK} --generate completion OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
foreach(name ilk.bash _ilk)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/completion/${name} script)
    string(REPLACE "# @TABLE@\n" "${table}" script "${script}")
    file(WRITE completion/${name} "${script}")
endforeach()
