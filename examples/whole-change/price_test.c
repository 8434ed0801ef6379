int Price(int cents, int count);

int main(void) { return Price(100, 2) == 200 && Price(100, 10) == 900 ? 0 : 1; }
