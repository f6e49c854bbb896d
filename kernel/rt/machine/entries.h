// Repeats ENTRY for each index below 16,384.
#define ENTRY4(i) ENTRY(i*4); ENTRY(i*4+1); ENTRY(i*4+2); ENTRY(i*4+3)
#define ENTRY16(i) ENTRY4((i*4)); ENTRY4((i*4+1)); ENTRY4((i*4+2)); ENTRY4((i*4+3))
#define ENTRY64(i) ENTRY16((i*4)); ENTRY16((i*4+1)); ENTRY16((i*4+2)); ENTRY16((i*4+3))
#define ENTRY256(i) ENTRY64((i*4)); ENTRY64((i*4+1)); ENTRY64((i*4+2)); ENTRY64((i*4+3))
#define ENTRY1024(i) ENTRY256((i*4)); ENTRY256((i*4+1)); ENTRY256((i*4+2)); ENTRY256((i*4+3))
#define ENTRY4096(i) ENTRY1024((i*4)); ENTRY1024((i*4+1)); ENTRY1024((i*4+2)); ENTRY1024((i*4+3))
#define ALL_ENTRIES ENTRY4096(0); ENTRY4096(1); ENTRY4096(2); ENTRY4096(3)
