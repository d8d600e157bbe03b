// Slots for native callers, exports, and data whose size no type states.
.assembly extern System.Runtime {}
.assembly App {}

.vtfixup [2] int32 fromunmanaged at Slots
.vtfixup [1] int64 at Wide
.data Slots = int32(0)[2]
.data Wide = int64(0)
.data tls Own = int32(7)
.data cil Foreign = bytearray (01 02 03 04 05)
//# align 32 4
.data cil Packed = int8(9)[6]

.class explicit sealed Block extends [System.Runtime]System.ValueType { .pack 32 .size 6 }
.field static int32 own at Own
.field static valuetype [System.Runtime]System.Guid foreign at Foreign
.field static valuetype Block packed at Packed

.method static void First() { .vtentry 1:1 .export [3] as first ret }
.method static void Second() { .vtentry 1:2 .export [4] ret }
.method static void Third() { .vtentry 2:1 ret }
.method static void Fourth() { .export [9] as fourth ret }
