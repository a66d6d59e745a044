// Calls to the service. docs/api.md describes the jobs, files and remotes that they give.

const READ_TIMEOUT = 10_000;
const WRITE_TIMEOUT = 120_000;

/** A refusal by the service, with one of its codes, or "unreachable" when the answer was not Sluice's. */
export class Problem extends Error {
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }

  static unreachable() {
    return new Problem("unreachable", "Sluice does not answer.");
  }

  /** A proxy in front of the service writes errors of its own. */
  static from(status, body) {
    if (body?.code === "unauthorized") {
      return new Problem(body.code, "Your session has ended. Sign in again to go on.");
    }
    return body?.code ? new Problem(body.code, body.detail) : new Problem("unreachable", `The answer was ${status}.`);
  }
}

export const JOBS = "/api/v1/jobs";
export const REMOTES = "/api/v1/remotes";
export const SCHEDULES = "/api/v1/schedules";
export const LAB = "/api/v1/lab";

/** The address of a job, or of something below it. */
export function jobUrl(id, ...below) {
  return [JOBS, ...[id, ...below].map(encodeURIComponent)].join("/");
}

export function fileUrl(job, key) {
  return jobUrl(job, "files", ...key.split("/"));
}

export function remoteUrl(name, ...below) {
  return [REMOTES, ...[name, ...below].map(encodeURIComponent)].join("/");
}

/** Gives a successful response, and throws a Problem for any other. */
export async function request(url, options) {
  const response = await fetch(url, { cache: "no-store", ...options }).catch(() => {
    throw Problem.unreachable();
  });
  if (!response.ok) {
    throw Problem.from(response.status, await response.json().catch(() => null));
  }
  return response;
}

/** Reads JSON. A parameter without a value is left out. */
export async function get(url, parameters = {}, timeout = READ_TIMEOUT) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return json(await request(`${url}?${query}`, { signal: AbortSignal.timeout(timeout) }));
}

/** Reads JSON, or gives null if the service answers with this code. */
export function find(url, codeIfAbsent) {
  return get(url).catch((problem) => (problem.code === codeIfAbsent ? null : Promise.reject(problem)));
}

export async function send(method, url, body) {
  const content = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return json(await request(url, { method, signal: AbortSignal.timeout(WRITE_TIMEOUT), ...content }));
}

/** Sends a file, and gives its job. */
export function putFile(url, file, signal, onProgress) {
  return sendBody("PUT", url, file, signal, onProgress);
}

/** Unlike fetch, XMLHttpRequest tells how much of a body has gone. */
export function sendBody(method, url, body, signal, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    const abort = () => call.abort();
    call.open(method, url);
    call.responseType = "json";
    call.upload.onprogress = (event) => onProgress?.(event.loaded);
    call.onloadend = () => {
      signal?.removeEventListener("abort", abort);
      if (call.status === 202 && call.response) {
        resolve(call.response);
      } else if (call.status === 0) {
        reject(Problem.unreachable());
      } else {
        reject(Problem.from(call.status, call.response));
      }
    };
    signal?.addEventListener("abort", abort);
    call.send(body);
  });
}

async function json(response) {
  if (response.status === 204) {
    return null;
  }
  return response.json().catch(() => {
    throw Problem.unreachable();
  });
}
