export const linkOperations = {};
