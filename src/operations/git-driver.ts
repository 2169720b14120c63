export const gitDriverOperations = {};
