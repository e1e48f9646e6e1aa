/** Calls to the HTTP API, as the person who is signed in. */
import { gettext } from "./i18n";

/** A call that failed. `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** Whether the same call may well succeed later. */
  get temporary(): boolean {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }
}

const csrfToken = (): string => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** Resolves to the answer's JSON, or to `null` for 204. An aborted call rejects with its reason. */
export async function api<Answer>(
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body?: unknown,
  options: Pick<RequestInit, "signal" | "keepalive"> = {},
): Promise<Answer> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(path, {
      ...options,
      method,
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    text = await response.text();
  } catch (error) {
    if (options.signal?.aborted) throw error;
    throw new ApiError(gettext("The server cannot be reached."), 0);
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson && text ? JSON.parse(text) : null;
  if (response.ok) return answer;
  const detail = answer?.detail ?? `${response.status} ${response.statusText}`;
  throw new ApiError(String(detail), response.status, answer?.code, answer ?? {});
}
