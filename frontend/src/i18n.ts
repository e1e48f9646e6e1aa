/** Django's JavaScript catalogue, under the names that `makemessages` looks for. */

interface Catalogue {
  gettext(text: string): string;
  ngettext(singular: string, plural: string, count: number): string;
  interpolate(format: string, values: Record<string, string | number>, named: true): string;
}

declare const django: Catalogue;

export const gettext = (text: string): string => django.gettext(text);

export const ngettext = (singular: string, plural: string, count: number): string =>
  django.ngettext(singular, plural, count);

/** Fills named places: `interpolate(gettext("Turn %(n)s"), { n: 3 })`. */
export const interpolate = (format: string, values: Record<string, string | number>): string =>
  django.interpolate(format, values, true);
