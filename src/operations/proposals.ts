export const proposalOperations = {};
