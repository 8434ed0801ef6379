// The price of an order, in cents.
int Price(int cents, int count) {
  if (count >= 10) return cents * count * 9 / 10;
  return cents * count;
}
