export const overviewOperations = {};
