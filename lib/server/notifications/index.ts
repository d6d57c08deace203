export { queueMessages } from "./queue-messages";
export { startDeliveries } from "./start-deliveries";
