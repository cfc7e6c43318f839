// Talks to `duroc play`. The token comes in the address that it printed, and leaves it at once.

export const address = new URLSearchParams(location.hash.slice(1));

/** Whether the address held a token. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) {
    localStorage.setItem('token', token);
    history.replaceState(null, '', location.pathname);
  }
  return Boolean(token);
}

/** The reply, which always has `problems`. A refusal or a lost server is one of them. */
export async function ask(action, request) {
  try {
    const response = await fetch(`api/${action}`, {
      method: 'POST',
      headers: {Authorization: `Bearer ${localStorage.getItem('token')}`},
      body: JSON.stringify(request),
    });
    return response.ok ? await response.json() : failure(await response.text());
  } catch {
    return failure('`duroc play` does not answer. Start it again, and open the address that it prints.');
  }
}

const failure = (text) => ({problems: [{severity: 'error', text}]});
