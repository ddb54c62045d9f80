; Where things are in Altirra BASIC. The columns are version 1.55, which atari800 5.0 has; 1.58, of
; 5.1 to 7.1; and 1.59, of its sources since 7.1.2.

place CHECKSUM,               $4D7C9A51, $3B7EEADF, $3A961990

; Rooms, named for what was there
place STATEMENT_NAMES,        $A3E9, $A3EC, $A3EC
place STATEMENT_NAMES_END,    $A453, $A456, $A456
place BLOCK_IF,               $A8FD, $A900, $A900
place BLOCK_IF_END,           $A96C, $A96F, $A96F
place DIRECTORY,              $ABD8, $ABDB, $ABDB
place DIRECTORY_END,          $ABFE, $AC01, $AC01
place FILE_COMMANDS,          $B09E, $B0A6, $B0A6
place FILE_COMMANDS_END,      $B0FA, $B102, $B102
place PLAYERS_START,          $B10D, $B115, $B115
place PLAYERS_START_END,      $B12B, $B133, $B133
place PLAYERS,                $B142, $B14A, $B14A
place PLAYERS_END,            $B259, $B261, $B261
place POWER_ROOM,             $B55E, $B566, $B566
place POWER_ROOM_END,         $B5AB, $B5B3, $B5B3
place TRIGONOMETRY,           $B86F, $B877, $B877
place TRIGONOMETRY_END,       $B92B, $B933, $B933
place SQUARE_ROOT,            $B96B, $B973, $B973
place SQUARE_ROOT_END,        $B9C3, $B9CB, $B9CB
place BIT_FUNCTIONS,          $B9EF, $B9F7, $B9F7
place BIT_FUNCTIONS_END,      $BA53, $BA5B, $BA5B
place HEXADECIMAL,            $BB30, $BB38, $BB38
place HEXADECIMAL_END,        $BB5C, $BB64, $BB64
place FUNCTION_NAMES,         $BEB1, $BEC3, $BEC8
place FUNCTION_NAMES_END,     $BEDB, $BEED, $BEF2

; Tables. Those of operators are given as if they began at token 0.
place STATEMENTS_LOW,         $A96C, $A96F, $A96F
place STATEMENTS_HIGH,        $A9BE, $A9C1, $A9C1
place OPERATORS_LOW,          $B424, $B42C, $B42C
place OPERATORS_HIGH,         $B46B, $B473, $B473
place GRAMMAR_OF_HEX,         $A189, $A18C, $A18C  ; the sign $
place GRAMMAR_OF_BITS,        $A1D6, $A1D9, $A1D9  ; the signs %, ! and &, four bytes apart
place PRECEDENCES,            $B35A, $B362, $B362
place SINE_TERMS,             $BFBD, $BFBD, $BFBD

; Routines that are called. A whole number comes back in X and A, with the flags set by A.
place ERROR_3,                $BEFD, $BF0F, $BF14
place ERROR_5,                $BEF9, $BF0B, $BF10
place ERROR_8,                $BEF3, $BF05, $BF0A
place ERROR_9,                $BEF1, $BF03, $BF08
place ERROR_11,               $BEED, $BEFF, $BF04
place ERROR_13,               $BEE9, $BEFB, $BF00
place ERROR_17,               $BEE1, $BEF3, $BEF8
place EVALUATE_NEXT,          $B2D5, $B2DD, $B2DD  ; skips a token first
place EVALUATE_INTEGER,       $B25E, $B266, $B266
place EVALUATE_POSITIVE,      $B3F1, $B3F9, $B3F9  ; error 7 from 32768
place EVALUATE_NEXT_POSITIVE, $B3EF, $B3F7, $B3F7
place EVALUATE_CHANNEL,       $B283, $B28B, $B28B
place NEXT_TOKEN,             $B2E6, $B2EE, $B2EE
place TO_INTEGER,             $B3E2, $B3EA, $B3EA
place POP_NUMBER,             $B3BF, $B3C7, $B3C7
place POP_INTEGER,            $B3DF, $B3E7, $B3E7
place POP_RIGHT,              $B3FC, $B404, $B404  ; into FR1; returns its exponent
place TO_TRUTH,               $B537, $B53F, $B53F  ; 0 if Z is set, or else 1
place LOAD_ONE,               $B540, $B548, $B548
place NEGATE,                 $B5B1, $B5B9, $B5B9
place FLOOR,                  $BABA, $BAC2, $BAC2
place MULTIPLY,               $B5BD, $B5C5, $B5C5  ; error 11 on overflow
place COMPARE,                $BA9D, $BAA5, $BAA5
place ADD_TO_FR0,             $BCAF, $BCC1, $BCC6  ; the word at Y; returns the high byte
place STORE_VARIABLE,         $AE7D, $AE7E, $AE7E
place GROW_STACK,             $AFAF, $AFB5, $AFB5  ; by A
place FIND_LINE,              $AA10, $AA13, $AA13  ; whose number is in X and A
place RESTORE_DATA,           $AE3E, $AE41, $AE41
place CLEAR_VARIABLES,        $ABFE, $AC01, $AC01
place RUN_LOADED,             $ACDE, $ACE1, $ACE1
place EXECUTE,                $A87F, $A882, $A882
place LIST_LINES,             $BCC1, $BCD3, $BCD8
place SHOW_NUMBER,            $BB1F, $BB27, $BB27
place SHOW_NEW_LINE,          $BB65, $BB6C, $BB6C
place CALL_DEVICE,            $BB9E, $BBFD, $BC02  ; with the command in A
place CLOSE_CHANNEL,          $BBD1, $BBD8, $BBDD  ; in X
place OPEN_NAMED_DEVICE,      $BBEA, $BBF1, $BBF6  ; on channel X, with the mode in A
place USE_LINE_BUFFER,        $BC25, $BC37, $BC3C  ; for channel X
place SET_BUFFER,             $B105, $B10D, $B10D  ; of channel X, from A and Y
place SET_LENGTH,             $BC31, $BC43, $BC48  ; of channel X, to Y
place RUN_STATEMENT,          $A8C6, $A8C9, $A8C9  ; whose token is in X
place RUN_OPERATOR,           $B363, $B36B, $B36B
place POINT_AT_TEXT,          $BC10, $BC20, $BC25  ; sets INBUFF from A and Y
place READ,                   $AAF0, $AAF3, $AAF3
place RND,                    $B92B, $B933, $B933
place POP_LEFT,               $B3BC, $B3C4, $B3C4  ; into FR0, once that has moved to FR1
place RETURN,                 $AF3B, $AF41, $AF41
place RESUME_AFTER_FOR,       $AFB4, $AFBA, $AFBA

; Instructions that are replaced
place RUN_WITHOUT_FILE,       $ACAA, $ACAD, $ACAD
place RUN_STARTS,             $ACEA, $ACED, $ACED
place ERROR_BEGINS,           $BF01, $BF13, $BF18
place IF_TESTS,               $A8E4, $A8E7, $A8E7
place NOT_TESTS,              $B53C, $B544, $B544
place COMPARISON,             $B528, $B530, $B530
place CONTROLLER_NUMBER,      $B826, $B82E, $B82E
place VAL_CONVERTS,           $B857, $B85F, $B85F
place READ_CONVERTS,          $ABB7, $ABBA, $ABBA  ; and INPUT
place SIGNUM,                 $B9E0, $B9E8, $B9E8
place VAL_RETURNS,            $B85D, $B865, $B865
place STRING_END,             $B65B, $B663, $B663
place STRING_START,           $B665, $B66D, $B66D
place CHECKS_SECOND_INDEX,    $B6E8, $B6F0, $B6F0
place REFUSES_UNDIMENSIONED,  $B360, $B368, $B368
place DIM_MULTIPLIES,         $B76E, $B776, $B776
place DIM_ALLOCATES,          $B77A, $B782, $B782
place DIM_CHECKS,             $B7B2, $B7BA, $B7BA
place XIO_EVALUATES_COMMAND,  $AD9C, $AD9F, $AD9F
place POINT_EVALUATES_SECTOR, $B0FE, $B106, $B106
place POINT_EVALUATES_BYTE,   $AD8E, $AD91, $AD91
place OPEN_EVALUATES_MODE,    $ADA6, $ADA9, $ADA9
place DIM_STRING_SIZE,        $B797, $B79F, $B79F
place POKE_VALUE,             $ADCA, $ADCD, $ADCD
place SETCOLOR_REGISTER,      $B06D, $B075, $B075
place NEXT_READS_ENTRY,       $AF71, $AF77, $AF77
place POSITION,               $B01F, $B025, $B025
place POSITION_END,           $B036, $B03E, $B03E
place GRAPHICS,               $AE91, $AE92, $AE92
place STATUS_ASKS,            $AD59, $AD5C, $AD5C
place LPRINT_OPENS,           $B095, $B09D, $B09D
place XIO_SETS_BUFFER,        $BBB8, $BBBF, $BBC4
place GET_SETS_LENGTH,        $AE72, $AE73, $AE73
place RESTORE,                $AE2E, $AE31, $AE31
place PRINT_NUMBER,           $AE13, $AE16, $AE16
place READ_BEGINS_LINE,       $AB16, $AB19, $AB19
place READ_NOTES_LINE,        $AB2F, $AB32, $AB32
place READ_STORES,            $ABBC, $ABBF, $ABBF

; The same, for the original pace
place CALLS_STATEMENT,        $A8A9, $A8AC, $A8AC
place CALLS_OPERATOR,         $B30F, $B317, $B317
place EXPRESSION_ENDS,        $B322, $B32A, $B32A
place NEXT_RESUMES,           $AFAA, $AFB0, $AFB0
place SEARCH_MAY_START_HERE,  $AA1F, $AA22, $AA22
place SEARCH_MOVES_ON,        $AA3B, $AA3E, $AA3E
place READ_FINDS_ITEM,        $AB55, $AB58, $AB58
