// Talks to `duroc play`. The token comes in the address that it printed, and leaves it at once.

export const address = new URLSearchParams(location.hash.slice(1));

if (address.has('token')) {
  localStorage.setItem('token', address.get('token'));
  history.replaceState(null, '', location.pathname);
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
