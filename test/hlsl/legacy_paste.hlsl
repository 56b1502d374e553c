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

// Each argument is expanded once, in the order of the body.
#define COUNTED(a, b) n##b b n##a a
// LEGACY: six n0 0 n1 1
// PLAIN: six n__COUNTER__ 0 n__COUNTER__ 1
six COUNTED(__COUNTER__, __COUNTER__)
// A comma from an argument splits nothing, and a macro does not expand inside itself.
#define PAIR x, y
// LEGACY: seven ax , y JOIN ( 1 , 2 )
// PLAIN: seven aPAIR JOIN ( 1 , 2 )
#define AGAIN(a) JOIN(a, IN(1, 2))
seven JOIN(a, PAIR) AGAIN(JO)

// The same definition again is no redefinition.
#define JOIN(a, b) a##b
