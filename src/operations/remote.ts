export const remoteOperations = {};
