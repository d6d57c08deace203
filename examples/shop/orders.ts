import { read, writeIfAbsent } from "./files";

export interface Order {
  id: number;
  email: string;
  item: string;
  total: number;
  currency: string;
  card_network: string;
}

const RETURNED_ORDERS = [
  [1042, "customer-1042@example.com", "Trail backpack, 28 l", 89.9, "northpay"],
  [1043, "customer-1043@example.com", "Touring bicycle", 1840, "citycard"],
  [1044, "customer-1044@example.com", "Down sleeping bag", 219, "slowcard"],
  [1045, "customer-1045@example,com", "Head torch", 34.5, "citycard"],
  [1046, "customer-1046@example.com", "Steel flask, 1 l", 24, "citycard"],
] as const;

/** Puts a sample order into the shop's folder, unless a file for it is there already. */
export async function seedOrder(orderId: number): Promise<void> {
  const sample = RETURNED_ORDERS.find(([id]) => id === orderId);
  if (!sample) return;
  const [id, email, item, total, card_network] = sample;
  const order: Order = { id, email, item, total, currency: "EUR", card_network };
  await writeIfAbsent(`orders/${id}.json`, JSON.stringify(order, null, 2));
}

export async function readOrder(id: number): Promise<Order> {
  return JSON.parse(await read(`orders/${id}.json`)) as Order;
}
