// -flegacy-macro-expansion expands the operands of ##, but not that of #.
// RUN: kiln dxc %s -T cs_6_0 -WX -P -Fi %t.i -flegacy-macro-expansion && FileCheck %s --check-prefix=LEGACY < %t.i
// RUN: kiln dxc %s -T cs_6_0 -WX -P -Fi %t.i && FileCheck %s --check-prefix=PLAIN < %t.i
#define ROW 2
#define NOTHING
#define JOIN(a, b) a##b
#define THREE(a, b, c) start a##b##c end
#define NAMED(a) item_##a = #a
#define CALL(f, ...) f(0, ##__VA_ARGS__)

// LEGACY: one float2
// PLAIN: one floatROW
one JOIN(float, ROW)
// LEGACY: two item_2 = "ROW"
// PLAIN: two item_ROW = "ROW"
two NAMED(ROW)
// LEGACY: three start x2 end start 2 end start end
// PLAIN: three start xNOTHINGROW end start 2 end start end
three THREE(x, NOTHING, ROW) THREE(, , ROW) THREE(, , )
// LEGACY: four f ( 0 ) f ( 0 , 2 )
// PLAIN: four f ( 0 ) f ( 0 , 2 )
four CALL(f) CALL(f, ROW)
// LEGACY: five a2b
// PLAIN: five aJOIN ( 2 , b{{ ?}})
five JOIN(a, JOIN(ROW, b))

// The same definition again is no redefinition.
#define JOIN(a, b) a##b
