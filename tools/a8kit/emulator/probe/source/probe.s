; The probe: routines that the driver hooks into the OS and BASIC of the emulated machine.
;
; They count frames, log what is printed, and stop the emulator at one breakpoint when the driver
; has something to do. They take none of the program's memory.
;
; The code lies underneath the chips' addresses. The emulator fetches instructions straight
; from memory, while reads and writes there still reach the chips and the cartridge. So no
; program can damage the code, and the code can't read its own bytes: constants go in TABLES.
;
; A routine keeps every register unless it says otherwise. `make` in the folder above
; assembles this file.

; The OS and BASIC
ROWCRS  = $54
COLCRS  = $55
DINDEX  = $57
SAVMSC  = $58
STMCUR  = $8A
FR0     = $D4
VVBLKI  = $0222
SRTIMR  = $022B
SDMCTL  = $022F
SDLSTL  = $0230
PADDL0  = $0270
STICK0  = $0278
PTRIG0  = $027C
STRIG0  = $0284
TXTROW  = $0290
TXTCOL  = $0291
BOTSCR  = $02BF
HELPFG  = $02DC
KEYDEL  = $02F1
CH1     = $02F2
CHBAS   = $02F4
ATACHR  = $02FB
CH      = $02FC
DSPFLG  = $02FE
ICCOM   = $0342

; The chips
TRIG0   = $D010
COLPF1  = $D017
CONSOL  = $D01F
AUDCTL  = $D208
STIMER  = $D209
KBCODE  = $D209
RANDOM  = $D20A
SKCTL   = $D20F
SKSTAT  = $D20F
PORTA   = $D300
PORTB   = $D301
DMACTL  = $D400
WSYNC   = $D40A
VCOUNT  = $D40B
NMIEN   = $D40E

; Why the emulator stopped, passed in A.
STOP_CLOCK       = 1
STOP_LOG_FULL    = 2
STOP_DISPLAY     = 3
STOP_POLL        = 4
STOP_KEY_WAIT    = 5
STOP_RND         = 6
STOP_ERROR       = 7
STOP_OPEN        = 8
STOP_BYE         = 9
STOP_BOOT_FAILED = 10
STOP_TRACE_FULL  = 11
STOP_NEW_PROGRAM = 12
STOP_USR         = 14           ; 13 is the stepper's

; The log holds printed characters. ESCAPE and one of the others start any other record.
LOG_ESCAPE = $FF                ; twice, it is the character $FF
LOG_PROMPT = $01
LOG_PRINTER = $02               ; these two have a byte after them
LOG_PRINTER_CLOSED = $03
LOG_OPEN   = $04
LOG_EDITOR = $40                ; plus a row, and then a column: where E: puts what follows
LOG_SCREEN = $80                ; the same for S:

; The values of `activity`. Any higher one means a statement, too.
IN_NO_BASIC  = 0
IN_USR       = 1
AT_PROMPT    = 2
AFTER_BYE    = 3
IN_STATEMENT = 4

.include "state.s"
.include "clock.s"
.include "printing.s"
.include "printer.s"
.include "polls.s"
.include "keyboard.s"
.include "random.s"
.include "trace.s"
.include "basic.s"
.include "system.s"
.include "output.s"
.include "parking.s"
.include "stepper.s"
