// Why a call failed. The codes are those of gRPC.

export const INVALID_ARGUMENT = 3;
export const UNAUTHENTICATED = 16;
const UNAVAILABLE = 14;

export class ServiceError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function refused(message) {
  return new ServiceError({ code: INVALID_ARGUMENT, message });
}

export function unanswered(message = "the server does not answer") {
  return new ServiceError({ code: UNAVAILABLE, message });
}
