; The cycles that Atari BASIC takes beyond Altirra BASIC, in the order of the tokens. They were
; fitted by least squares to the times of small loops on both. An operator's include its operand's.

EXPRESSION_COST = 224
FIRST_PRICED_OPERATOR = $1D

.macro list_statement_costs
        costs   32,   96,    0,  256,    0  ; REM  DATA  INPUT  COLOR  LIST
        costs    0,  384,  288,  896,  928  ; ENTER  LET  IF  FOR  NEXT
        costs  160,  160,  320,  256,    0  ; GOTO  GO TO  GOSUB  TRAP  BYE
        costs    0,    0,  256,    0,   96  ; CONT  COM  CLOSE  CLR  DEG
        costs    0,    0,    0,    0,    0  ; DIM  END  NEW  OPEN  LOAD
        costs    0,  448,    0,    0,    0  ; SAVE  STATUS  NOTE  POINT  XIO
        costs  416,  256,    0,    0,  352  ; ON  POKE  PRINT  RAD  READ
        costs   96,   32,    0,    0,  576  ; RESTORE  RETURN  RUN  STOP  POP
        costs  128,  384,  128,    0,  352  ; ?  GET  PUT  GRAPHICS  PLOT
        costs  480,    0,  288,  448,  704  ; POSITION  DOS  DRAWTO  SETCOLOR  LOCATE
        costs  576,    0,    0,    0,  352  ; SOUND  LPRINT  CSAVE  CLOAD  implied LET
.endmacro

.macro list_operator_costs
        costs  800,  704,  704,  736,  704  ; <=  <>  >=  <  >
        costs  928,  384,  544,  640,  544  ; =  ^  *  +  -
        costs  576,  352,  608,  608,  128  ; /  NOT  OR  AND  (
        costs    0,  384,  416,  832,  832  ; )  = for numbers  = for strings  <=$  <>$
        costs  832,  832,  832,  832,   64  ; >=$  <$  >$  =$  sign +
        costs  288,  480, 1248,    0,  416  ; sign -  ( of string  ( of array  ( of DIM array  ( of function
        costs    0,    0,   32,    0,    0  ; ( of DIM string  , in brackets  STR$  CHR$  USR
        costs   96,    0,   96,   32,    0  ; ASC  VAL  LEN  ADR  ATN
        costs    0,    0,  480, 4032,   32  ; COS  PEEK  SIN  RND  FRE
        costs    0,  192,  192, 8160,   32  ; EXP  LOG  CLOG  SQR  SGN
        costs    0,   32,   96,    0,    0  ; ABS  INT  PADDLE  STICK  PTRIG
        costs    0                          ; STRIG
.endmacro
