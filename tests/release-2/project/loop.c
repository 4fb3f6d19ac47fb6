int main(void) {
    for (volatile int i = 0; i < 1000000; i++) {
    }
    return 0;
}
