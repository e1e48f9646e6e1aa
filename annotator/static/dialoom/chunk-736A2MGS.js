var r=t=>django.gettext(t),g=(t,n,e)=>django.ngettext(t,n,e),s=(t,n)=>django.interpolate(t,n,!0);export{r as a,g as b,s as c};
