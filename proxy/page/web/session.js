/** Signing in and out. The session itself is a cookie that scripts cannot read. */

import { byId, fill, notice } from "../../../common/web/dom.js";
import { call, messageOf, statusOf } from "../../../common/web/http.js";
import { FROM_PAGE } from "./solr.js";

/** @typedef {{user: string, collection: string, can_sign_out: boolean}} Session */

const door = byId("door", HTMLElement);
const form = byId("sign-in", HTMLFormElement);
const username = byId("username", HTMLInputElement);
const password = byId("password", HTMLInputElement);
const enter = byId("enter", HTMLButtonElement);

/** @type {(path: string, body?: URLSearchParams) => Promise<any>} */
const post = (path, body) => call(path, { method: "POST", headers: FROM_PAGE, body });

/** @param {string} message "" takes the last one away */
function complain(message) {
  const place = byId("door-notice", HTMLElement);
  place.hidden = !message;
  fill(place, notice("bad", message));
}

/** @returns {Promise<Session>} */
export function askForPassword() {
  door.hidden = false;
  username.focus();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const fields = { username: username.value.trim(), password: password.value };
      password.value = "";
      enter.disabled = true;
      complain("");
      try {
        resolve(await post("session/sign-in", new URLSearchParams(fields)));
        door.hidden = true;
        form.reset();
      } catch (error) {
        complain(messageOf(error));
        password.focus();
      }
      enter.disabled = false;
    };
  });
}

/**
 * Tries the cookie, the gateway and Kerberos before it shows the form.
 * @returns {Promise<Session>}
 */
export async function signIn() {
  try {
    return await post("session");
  } catch (error) {
    const ways = await call("session/ways").catch(() => null);
    form.hidden = !ways?.password;
    if (statusOf(error) !== 401) complain(`Search is unavailable. ${messageOf(error)}`);
    else if (form.hidden) complain("Open this page through your organisation's sign-on.");
    return askForPassword();
  }
}

export const signOut = () => post("session/sign-out");
