export const gitHistoryOperations = {};
