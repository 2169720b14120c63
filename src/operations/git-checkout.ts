export const gitCheckoutOperations = {};
