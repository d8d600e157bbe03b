#!/usr/bin/env bash
# Usage: demo.sh FOLDER
# Builds primes/ into FOLDER, takes it to text and back in both ways, and debugs each result.
set -euo pipefail
example=$(dirname "$(realpath "$0")")/primes
program=$(realpath "$(command -v "${ILK:-ilk}")")

ilk() {
    "$program" "$@"
}

# Prints a command as one would type it, then runs it.
show() {
    local word line='$'
    for word in "$@"; do
        if [[ $word == *' '* ]]; then line+=" '$word'"; else line+=" $word"; fi
    done
    echo "$line"
    "$@"
}

# first_line_with TEXT FILE
first_line_with() {
    grep --line-number --max-count 1 --fixed-strings "$1" "$2" | cut -d : -f 1
}

# stop_at FILE:LINE
stop_at() {
    show ilk debug --batch -ex "break $1" -ex run -ex backtrace -ex 'info locals' -ex continue \
        Primes.dll | tee session.txt
    if ! grep -q "^#0 .* at $1" session.txt || ! grep -q '^sum = ' session.txt; then
        echo "demo: the debugger did not stop at $1 and show the locals" >&2
        return 1
    fi
}

# The last run left its own assembly here, which the build would not replace.
rm -f "$1"/Primes.{dll,pdb}
dotnet build "$example" --artifacts-path "$1/artifacts" --output "$1" --verbosity quiet \
    --disable-build-servers
cd "$1"

printf '\n== Keep the lines, edit the IL, and debug against the C#\n\n'
show ilk dis Primes.dll -o Primes.il
show sed -i 's/ldc.i4.s *20$/ldc.i4.s 100/' Primes.il
show ilk asm Primes.il -o Primes.dll
stop_at "Program.cs:$(first_line_with 'Console.WriteLine(summary)' "$example/Program.cs")"

printf '\n== Drop the lines, and debug against the IL text\n\n'
show ilk dis --no-lines Primes.dll -o Primes.il
show ilk asm --debug Primes.il -o Primes.dll
stop_at "Primes.il:$(($(first_line_with 'Console::WriteLine' Primes.il) - 1))"
